#pragma once

#include <sluice/web/detail/settings/setting.hpp>
#include <sluice/web/detail/settings/yaml.hpp>

#include <map>

namespace sluice::detail {

/// Writes what each source gives into settings, remembering where each value came from and all that was wrong.
class SettingWriter {
 public:
  /// `root` is the group that holds every setting.
  explicit SettingWriter(const Setting& root) : root_(root) {}

  void write_file(const std::string& file);
  /// The texts of a variable or a flag. A list gets them all, and anything else the last.
  void write_texts(const std::string& source, const Setting& setting, const std::string& path,
                   const std::vector<std::string>& texts);

  /// Blames the source that last gave this field.
  void refuse(const FieldError& error);

  std::vector<std::string> errors;

 private:
  void write(const Setting& setting, const std::string& path, const Given& given);
  void write_value(const Setting& setting, const std::string& path, const Given& given);
  void write_elements(const Setting& setting, const std::string& path, const Given& given);
  void write_members(const Setting& group, const std::string& path, const Given& given);
  std::string place(int line) const;
  void refuse(int line, const std::string& path, const std::string& reason);

  struct Origin {
    std::string source;
    std::string place;
    int line;
  };

  const Setting& root_;
  std::string source_;
  bool in_file_ = false;
  std::map<std::string, Origin> origins_;
};

}  // namespace sluice::detail
