// Lets a test act between two reads of a file, at each such point in turn.

#ifndef TENON_TESTING_SAFETY_READ_HOOK_H_
#define TENON_TESTING_SAFETY_READ_HOOK_H_

#include <functional>
#include <string>

namespace tenon {

// Calls `work`, and `act` just before the read that has `reads` before it.
// Returns whether there were so many.
bool InterruptRead(int reads, const std::function<void()>& act,
                   const std::function<void()>& work);

// What another process may do to a file.
void CutShort(const std::string& path);
void RewriteInPlace(const std::string& path);     // With other bytes, as many.
void ReplaceByRenaming(const std::string& path);  // Likewise.

}  // namespace tenon

#endif  // TENON_TESTING_SAFETY_READ_HOOK_H_
