#include <sluice/web/detail/field_errors.hpp>

#include <sluice/http/text.hpp>

#include <algorithm>

namespace sluice::detail {
namespace {

constexpr std::size_t longest_field_path = 320;

void copy_field_errors(const ResponseStatusException& from, FieldErrors& to) {
  for (const FieldError& error : from.errors) to.add(error.field, error.message);
}

}  // namespace

bool FieldErrors::mentions(std::string_view field) const noexcept {
  return std::any_of(errors_.begin(), errors_.end(), [field](const FieldError& error) { return error.field == field; });
}

void FieldErrors::add(std::string_view field, std::string_view message) {
  if (!full()) errors_.push_back({std::string(field), std::string(message)});
}

void FieldErrors::in_member(std::size_t first, std::string_view name) {
  for (; first < errors_.size(); ++first) {
    std::string& path = errors_[first].field;
    if (path.starts_with("...")) continue;
    const bool too_long = path.size() + name.size() > longest_field_path;
    path = std::string(too_long ? "..." : name).append(too_long || path.starts_with('[') ? "" : ".").append(path);
  }
}

void FieldErrors::in_entry(std::size_t first, std::string_view key) {
  in_member(first, std::string("[").append(http::in_quotes(key)).append("]"));
}

void FieldErrors::in_element(std::size_t first, std::size_t index) {
  if (first < errors_.size()) in_member(first, std::string("[").append(std::to_string(index)).append("]"));
}

Error FieldErrors::take_error() { return ResponseStatusException(take()); }

void Refusal::add(const Error& error) {
  const auto* added = error.as<ResponseStatusException>();
  final_ = added == nullptr || added->status != 400 || added->errors.empty();
  if (final_ || !error_) {
    error_ = error;
    return;
  }
  FieldErrors all;
  copy_field_errors(*error_->as<ResponseStatusException>(), all);
  copy_field_errors(*added, all);
  error_ = all.take_error();
}

}  // namespace sluice::detail
