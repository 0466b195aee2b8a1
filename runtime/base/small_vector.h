// A vector of trivially copyable items that holds its first few inline, so that
// shapes of the usual ranks never touch the heap.

#ifndef TENON_RUNTIME_BASE_SMALL_VECTOR_H_
#define TENON_RUNTIME_BASE_SMALL_VECTOR_H_

#include <algorithm>
#include <cassert>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <type_traits>

namespace tenon {

template <typename T>
class SmallVector {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  using value_type = T;
  using iterator = T*;
  using const_iterator = const T*;

  SmallVector() = default;
  SmallVector(std::initializer_list<T> items) {
    append({items.begin(), items.size()});
  }
  explicit SmallVector(std::span<const T> items) { append(items); }
  explicit SmallVector(size_t count, T item = T()) { resize(count, item); }
  SmallVector(const SmallVector& other) { append(other); }
  SmallVector& operator=(const SmallVector& other) {
    if (this != &other) {
      clear();
      append(other);
    }
    return *this;
  }
  ~SmallVector() { delete[] heap_; }

  size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  T* data() { return heap_ != nullptr ? heap_ : inline_; }
  const T* data() const { return heap_ != nullptr ? heap_ : inline_; }
  T* begin() { return data(); }
  T* end() { return data() + size_; }
  const T* begin() const { return data(); }
  const T* end() const { return data() + size_; }
  T& back() { return (*this)[size_ - 1]; }
  const T& back() const { return (*this)[size_ - 1]; }

  T& operator[](size_t index) {
    assert(index < size_);
    return data()[index];
  }
  const T& operator[](size_t index) const {
    assert(index < size_);
    return data()[index];
  }

  // The items in [from, to), or from `from` on.
  std::span<const T> slice(size_t from, size_t to) const {
    assert(from <= to && to <= size_);
    return {data() + from, to - from};
  }
  std::span<const T> slice(size_t from) const { return slice(from, size_); }

  void clear() { size_ = 0; }
  void pop_back() { --size_; }
  void push_back(T item) { resize(size_ + 1, item); }

  // `items` must not be part of this vector.
  [[gnu::noinline]] void append(std::span<const T> items) {
    Reserve(size_ + items.size());
    std::copy(items.begin(), items.end(), end());
    size_ += items.size();
  }

  [[gnu::noinline]] void resize(size_t count, T item = T()) {
    Reserve(count);
    while (size_ < count) data()[size_++] = item;
    size_ = count;
  }

  void insert(size_t index, T item) {
    push_back(item);
    std::copy_backward(begin() + index, end() - 1, end());
    (*this)[index] = item;
  }

  void erase(size_t index) {
    std::copy(begin() + index + 1, end(), begin() + index);
    pop_back();
  }

  friend bool operator==(const SmallVector& a, const SmallVector& b) {
    return std::equal(a.begin(), a.end(), b.begin(), b.end());
  }

 private:
  static constexpr size_t kInline = 6;

  void Reserve(size_t count) {
    if (count <= capacity_) return;
    const size_t capacity = std::max(count, 2 * capacity_);
    T* larger = new T[capacity];
    capacity_ = capacity;
    std::copy(begin(), end(), larger);
    delete[] heap_;
    heap_ = larger;
  }

  size_t size_ = 0;
  size_t capacity_ = kInline;
  T* heap_ = nullptr;
  T inline_[kInline] = {};
};

}  // namespace tenon

#endif  // TENON_RUNTIME_BASE_SMALL_VECTOR_H_
