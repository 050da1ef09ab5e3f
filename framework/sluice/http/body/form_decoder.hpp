#pragma once

#include <sluice/http/body/multipart_parser.hpp>
#include <sluice/http/form_data.hpp>

namespace sluice::http {

/// Gives one FormData from a body that is `multipart/form-data`, if that is its type, or else URL-encoded.
class FormDecoder final : public BodyDecoder {
 public:
  FormDecoder(std::string_view content_type, const Limits& limits);

  Decoded next(std::string_view& input) override;
  Decoded finish() override;
  std::size_t held() const noexcept override { return size_; }

 private:
  void add(MultipartEvent& event);
  Decoded finish_encoded();

  const std::size_t max_size_;
  const std::size_t max_fields_;
  std::optional<MultipartParser> multipart_;
  std::string encoded_;
  FormData form_;
  std::size_t size_ = 0;
  bool in_file_ = false;
};

}  // namespace sluice::http
