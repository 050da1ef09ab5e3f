#pragma once

#include <sluice/data/detail/criteria.hpp>

namespace sluice::data {

/// An order of rows, as in `field(&Product::price).descending().then(field(&Product::name).ascending())`.
/// Ties go by id, text by its bytes, and NULL after every value.
template <class T>
class Sort {
 public:
  /// By id.
  Sort() = default;
  explicit Sort(detail::SortKeys keys) noexcept : keys_(std::move(keys)) {}

  /// Reads a client's `price,desc,name`, where each name is a member's in JSON. Throws ValueError for any other.
  static Sort parse(std::string_view text) {
    return Sort(detail::parse_sort(text, detail::members_of<T>, json::fields<T>));
  }

  /// Breaks ties with `next`.
  Sort then(const Sort& next) const {
    Sort both = *this;
    both.keys_.insert(both.keys_.end(), next.keys_.begin(), next.keys_.end());
    return both;
  }

  const detail::SortKeys& keys() const noexcept { return keys_; }

 private:
  detail::SortKeys keys_;
};

struct Page {
  /// From 0.
  std::int64_t number = 0;
  std::int64_t size = 20;
};

}  // namespace sluice::data
