#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdlib>
#include <cstring>
#include <initializer_list>
#include <new>
#include <span>
#include <type_traits>
#include <utility>

namespace tor {

/// A growable array of plain values. Unlike std::vector it can grow without zeroing or copying,
/// which would otherwise cost as much as decoding does.
template <class T>
class Buffer {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  using value_type = T;
  using const_iterator = const T*;

  Buffer() = default;
  Buffer(std::size_t count, T fill) { append(count, fill); }
  Buffer(std::initializer_list<T> values) { append({values.begin(), values.size()}); }
  explicit Buffer(std::span<const T> values) { append(values); }
  Buffer(const Buffer& other) { append(other); }
  Buffer(Buffer&& other) noexcept { swap(other); }
  Buffer& operator=(Buffer other) noexcept {
    swap(other);
    return *this;
  }
  ~Buffer() { std::free(data_); }

  T* data() { return data_; }
  const T* data() const { return data_; }
  T* begin() { return data_; }
  T* end() { return data_ + size_; }
  const T* begin() const { return data_; }
  const T* end() const { return data_ + size_; }
  std::size_t size() const { return size_; }
  std::size_t capacity() const { return capacity_; }
  bool empty() const { return size_ == 0; }
  T& operator[](std::size_t at) { return data_[at]; }
  const T& operator[](std::size_t at) const { return data_[at]; }

  void reserve(std::size_t count) {
    if (count <= capacity_) return;
    void* grown = std::realloc(data_, count * sizeof(T));
    if (grown == nullptr) throw std::bad_alloc();
    data_ = static_cast<T*>(grown);
    capacity_ = count;
  }

  /// Adds `count` uninitialised values and returns the first.
  T* extend(std::size_t count) {
    if (count > capacity_ - size_) [[unlikely]] {
      reserve(std::max(size_ + count, capacity_ * 2));
    }
    return data_ + std::exchange(size_, size_ + count);
  }

  /// `values` must not lie in this buffer.
  void append(std::span<const T> values) {
    if (!values.empty()) std::memcpy(extend(values.size()), values.data(), values.size_bytes());
  }
  void append(std::size_t count, T fill) { std::fill_n(extend(count), count, fill); }
  void push_back(T value) { *extend(1) = value; }
  void truncate(std::size_t count) { size_ = std::min(size_, count); }

  friend bool operator==(const Buffer& a, const Buffer& b) {
    return std::equal(a.begin(), a.end(), b.begin(), b.end());
  }

 private:
  void swap(Buffer& other) noexcept {
    std::swap(data_, other.data_);
    std::swap(size_, other.size_);
    std::swap(capacity_, other.capacity_);
  }

  T* data_ = nullptr;
  std::size_t size_ = 0;
  std::size_t capacity_ = 0;
};

}  // namespace tor
