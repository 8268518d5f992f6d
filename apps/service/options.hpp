// How the service was started. docs/physicist/service.md describes the flags.
#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

namespace bitdose::service {

/// A key and a value of bitdose_qa_set.
using Setting = std::pair<std::string, std::string>;

struct Options {
    std::string data_folder;
    std::vector<std::string> machines;
    std::vector<Setting> settings;  ///< for every check
    double audit_share = 0;
    bool uses_every_device = false;

    std::string address = "127.0.0.1";
    std::uint16_t dicom_port = 11112;  ///< 0: any that is free
    std::uint16_t http_port = 8080;
    std::string ae_title = "BITDOSE";
    std::vector<std::string> senders;
    std::string tls_certificate;
    std::string tls_key;
    bool invites_administrator = false;

    std::vector<std::string> watched_folders;
    double quiet_s = 3;
    double dose_wait_s = 60;
    double log_wait_s = 1800;
    std::uint32_t keep_days = 0;  ///< 0: for ever
};

}  // namespace bitdose::service
