#include <sluice/http/body/form_decoder.hpp>

#include <sluice/http/media.hpp>
#include <sluice/http/text.hpp>
#include <sluice/http/url.hpp>

namespace sluice::http {

FormDecoder::FormDecoder(std::string_view content_type, const Limits& limits)
    : max_size_(limits.max_body), max_fields_(limits.max_form_fields) {
  if (media::is(content_type, media::multipart_form)) multipart_.emplace(content_type, limits);
}

BodyDecoder::Decoded FormDecoder::next(std::string_view& input) {
  if (input.size() > max_size_ - size_) return fail_as_too_large("the body", max_size_);
  size_ += input.size();
  if (!multipart_) {
    encoded_.append(std::exchange(input, {}));
    return std::nullopt;
  }
  while (const Decoded event = multipart_->next(input)) add(event->as<MultipartEvent>());
  return fail_if(multipart_->failure());
}

BodyDecoder::Decoded FormDecoder::finish() {
  if (!multipart_) return finish_encoded();
  multipart_->finish();
  if (multipart_->failure()) return fail_if(multipart_->failure());
  std::erase_if(form_.files, [](const UploadedFile& file) { return file.filename.empty() && file.content.empty(); });
  return detail::Item::of(form_);
}

void FormDecoder::add(MultipartEvent& event) {
  if (event.kind != MultipartEvent::Kind::head) {
    (in_file_ ? form_.files.back().content : form_.fields.back().second).append(event.content);
    return;
  }
  PartHead& head = event.head;
  in_file_ = head.filename.has_value();
  if (in_file_) {
    form_.files.push_back({std::move(head.name), *std::move(head.filename), std::string(head.content_type())});
  } else {
    form_.fields.emplace_back(std::move(head.name), "");
  }
}

BodyDecoder::Decoded FormDecoder::finish_encoded() {
  // A form that is sent from a file brings the file's mark and line end with it.
  std::string_view text = encoded_;
  if (text.starts_with(byte_order_mark)) text.remove_prefix(byte_order_mark.size());
  text = text.substr(0, text.find_last_not_of("\r\n") + 1);
  std::size_t fields = 0;
  for (std::string_view rest = text; !rest.empty();) {
    if (!take_until(rest, '&').empty() && ++fields > max_fields_) {
      return fail(413, "the form has more than " + std::to_string(max_fields_) + " fields");
    }
  }
  form_.fields = parse_query(text);
  return detail::Item::of(form_);
}

}  // namespace sluice::http
