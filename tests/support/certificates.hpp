#pragma once

#include <support/scratch_folder.hpp>

namespace support {

/// A new certificate authority in a scratch folder, run by the `openssl` program.
class Authority {
 public:
  /// The paths of PEM files.
  struct Issued {
    std::string certificate;
    std::string key;
  };

  Authority();

  /// A certificate for this machine that lasts as long as the program, for clients that check nothing.
  static const Issued& shared_identity();

  /// The authority's own certificate.
  std::string ca() const { return folder_ / "ca.pem"; }

  /// A certificate for a server or a client, whose subject is `CN=<name>`. With 0 `days` it has expired.
  Issued issue(const std::string& name = "localhost",
               const std::string& alternative_names = "DNS:localhost,IP:127.0.0.1,IP:::1", int days = 2) const;

 private:
  ScratchFolder folder_;
  mutable int issued_ = 0;
};

}  // namespace support
