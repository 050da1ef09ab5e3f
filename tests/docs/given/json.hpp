// What the samples of json.md take for granted.
struct Product {
  long id;
  double unit_price;
  std::optional<std::string> note;
  std::string cache;
};
enum class Status { ok, not_found };
class Email {
 public:
  explicit Email(std::string_view text = {});
  std::string text() const;
};
extern ByteBuffer buffer;
extern const std::string text;
