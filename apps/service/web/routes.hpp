// The page's files and the JSON interface. docs/physicist/service.md lists them.
#pragma once

#include "accounts.hpp"
#include "web/http_server.hpp"
#include "worker.hpp"

namespace bitdose::service {

struct SiteParts {
    Store& store;
    const Options& options;
    Accounts& accounts;
    Worker& worker;
    std::uint16_t dicom_port;
    std::uint16_t http_port;
};

struct Call {
    const SiteParts& parts;
    Request& request;
    std::string token;
    Json user = {};
    Id check = 0;           ///< what stands for the path's #
    std::string name = {};  ///< and for its *
};

enum class Access { anyone, users, administrators };

struct Route {
    std::string_view method;
    std::string_view path;
    Access access;
    Response (*answer)(Call&);
    bool takes_upload = false;
};

/// Null if there is none. It gives the call its check and name.
const Route* find_route(Call& call);

/// Browsers send a cookie to every port of a host, so each service has its own.
std::string cookie_name(const SiteParts& parts);

Response json_response(const Json& value, unsigned status = 200);
Response page_response(const std::string& name, unsigned status = 200);

}  // namespace bitdose::service
