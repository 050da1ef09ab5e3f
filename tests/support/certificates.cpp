#include <support/certificates.hpp>

#include <support/process.hpp>

#include <thread>

namespace support {
namespace {

void run_openssl(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), find_program("openssl").value());
  Process openssl({.command = std::move(arguments)});
  const std::string said = openssl.read_rest();
  if (openssl.wait() != 0) throw std::runtime_error("openssl failed: " + said);
}

void request_with_new_key(const std::string& name, const std::string& key, std::vector<std::string> more) {
  more.insert(more.begin(), {"req", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:prime256v1", "-nodes", "-subj",
                             "/CN=" + name, "-keyout", key});
  run_openssl(std::move(more));
}

}  // namespace

Authority::Authority() {
  const std::string name = std::filesystem::path(ca()).parent_path().filename();
  request_with_new_key(name, folder_ / "ca.key", {"-x509", "-days", "2", "-out", ca()});
}

const Authority::Issued& Authority::shared_identity() {
  static const Authority authority;
  static const Issued identity = authority.issue();
  return identity;
}

Authority::Issued Authority::issue(const std::string& name, const std::string& alternative_names, int days) const {
  const std::string stem = folder_ / std::to_string(++issued_);
  Issued issued{stem + ".pem", stem + ".key"};
  request_with_new_key(name, issued.key, {"-addext", "subjectAltName=" + alternative_names, "-out", stem + ".csr"});
  run_openssl({"x509", "-req", "-in", stem + ".csr", "-copy_extensions", "copy", "-CA", ca(), "-CAkey",
               folder_ / "ca.key", "-days", std::to_string(days), "-out", issued.certificate});
  // Newer versions of OpenSSL refuse a negative number of days.
  if (days == 0) std::this_thread::sleep_for(std::chrono::milliseconds(1100));
  return issued;
}

}  // namespace support
