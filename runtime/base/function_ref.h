// A reference to a callable, for callbacks that do not outlive the call.

#ifndef TENON_RUNTIME_BASE_FUNCTION_REF_H_
#define TENON_RUNTIME_BASE_FUNCTION_REF_H_

#include <type_traits>
#include <utility>

namespace tenon {

template <typename Signature>
class FunctionRef;

template <typename Return, typename... Arguments>
class FunctionRef<Return(Arguments...)> {
 public:
  template <typename Callable>
    requires std::is_invocable_r_v<Return, const Callable&, Arguments...>
  FunctionRef(const Callable& callable)
      : callable_(&callable),
        call_([](const void* erased, Arguments... arguments) -> Return {
          return (*static_cast<const Callable*>(erased))(
              std::forward<Arguments>(arguments)...);
        }) {}

  Return operator()(Arguments... arguments) const {
    return call_(callable_, std::forward<Arguments>(arguments)...);
  }

 private:
  const void* callable_;
  Return (*call_)(const void*, Arguments...);
};

}  // namespace tenon

#endif  // TENON_RUNTIME_BASE_FUNCTION_REF_H_
