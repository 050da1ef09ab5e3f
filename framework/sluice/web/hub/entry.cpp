#include <sluice/web/hub/entry.hpp>

#include <sluice/http/event_stream.hpp>

namespace sluice::hubs {

Entry::Entry(Kind entry_kind, Position place, const Record& record) : kind(entry_kind), position(place) {
  ByteBuffer out;
  const std::string id = format_id(position);
  http::event_stream::Fields fields{.event = record.name};
  if (kind != Kind::reset) fields.id = id;
  http::event_stream::write_fields(fields, out);
  if (kind != Kind::mark) http::event_stream::write_text_data(record.data, out);
  out.append('\n');
  frame_size_ = out.size();

  // Data of one line, as JSON is, need not be kept twice.
  const std::string_view before_blank_line = out.view().substr(0, frame_size_ - 2);
  const bool is_in_frame = before_blank_line.ends_with(record.data);
  const std::size_t data_start = is_in_frame ? before_blank_line.size() - record.data.size() : frame_size_;
  if (!is_in_frame) out.append(record.data);
  const std::size_t topic_start = out.size();
  out.append(record.topic);
  out.append(record.name);

  bytes_ = std::string(out.view());
  const std::string_view kept = bytes_;
  record_ = {.topic = kept.substr(topic_start, record.topic.size()),
             .name = kept.substr(topic_start + record.topic.size()),
             .data = kept.substr(data_start, record.data.size())};
}

Entry::~Entry() {
  if (const detail::Counted* value = decoded_.load(std::memory_order_acquire)) value->release();
}

const detail::Counted& Entry::decoded(Decode decode) const {
  const detail::Counted* known = decoded_.load(std::memory_order_acquire);
  if (known != nullptr) return *known;
  const auto made = decode(record_.data);
  if (!decoded_.compare_exchange_strong(known, made.get(), std::memory_order_acq_rel)) return *known;
  made->retain();
  return *made;
}

}  // namespace sluice::hubs
