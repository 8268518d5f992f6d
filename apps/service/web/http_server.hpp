// HTTP and TLS, through GNU libmicrohttpd, which bounds a request's head and hands over its body piece by piece.
#pragma once

#include <map>
#include <memory>
#include <optional>

#include "disk.hpp"
#include "network.hpp"
#include "options.hpp"

struct MHD_Daemon;

namespace bitdose::service {

inline constexpr std::size_t max_body_bytes = 65536;  ///< but for an upload

using TextsByName = std::map<std::string, std::string>;

/// Empty if there is none.
inline std::string text_named(const TextsByName& texts, const std::string& name) {
    const auto found = texts.find(name);
    return found != texts.end() ? found->second : "";
}

struct Request {
    std::string method;
    std::string path;
    std::string peer;
    TextsByName query;
    TextsByName headers;  ///< their names in lower case
    TextsByName cookies;
    std::string body;
    std::optional<IncomingFile> upload;  ///< where it is there, it takes the body
};

/// By its Content-Length; 0 without one.
std::uint64_t announced_body_bytes(const Request& request);

struct Response {
    unsigned status = 200;
    std::string body;
    TextsByName headers;
};

/// Any number of threads call it at once. Neither call throws.
class RequestHandler {
public:
    virtual ~RequestHandler() = default;

    /// Before the body is read: a refusal, or nothing. It may give the request an upload.
    virtual std::optional<Response> screen(Request& request) = 0;
    virtual Response answer(Request& request) = 0;
};

/// Serves as long as it lives.
class HttpServer {
public:
    HttpServer(RequestHandler& handler, const Options& options, Listener listener);

private:
    std::string certificate_;
    std::string key_;
    std::unique_ptr<MHD_Daemon, void (*)(MHD_Daemon*)> daemon_;
};

}  // namespace bitdose::service
