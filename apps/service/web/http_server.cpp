#include "web/http_server.hpp"

#include <microhttpd.h>

#ifndef _WIN32
#include <netinet/in.h>
#endif

#include <cstdlib>
#include <utility>
#include <vector>

namespace bitdose::service {
namespace {

constexpr unsigned most_connections = 256;
constexpr unsigned most_connections_of_a_peer = 64;  ///< beyond this computer
constexpr unsigned connection_timeout_s = 30;
constexpr unsigned max_head_bytes = 32768;
constexpr const char* tls_priorities = "NORMAL:-VERS-ALL:+VERS-TLS1.3:+VERS-TLS1.2";

struct Exchange {
    Request request;
    std::optional<Response> refusal;
    std::uint64_t body_bytes = 0;
};

TextsByName values_of(MHD_Connection* connection, MHD_ValueKind kind) {
    TextsByName values;
    const auto keep = [](void* target, MHD_ValueKind own_kind, const char* name, const char* value) {
        static_cast<TextsByName*>(target)->emplace(own_kind == MHD_HEADER_KIND ? lower_case(name) : name,
                                                   value != nullptr ? value : "");
        return MHD_YES;
    };
    MHD_get_connection_values(connection, kind, keep, &values);
    return values;
}

void read_head(Request& request, MHD_Connection* connection, const char* path, const char* method) {
    request.method = method;
    request.path = path;
    const auto* peer = MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CLIENT_ADDRESS)->client_addr;
    request.peer = address_text(ntohl(reinterpret_cast<const sockaddr_in*>(peer)->sin_addr.s_addr));
    request.query = values_of(connection, MHD_GET_ARGUMENT_KIND);
    request.headers = values_of(connection, MHD_HEADER_KIND);
    request.cookies = values_of(connection, MHD_COOKIE_KIND);
}

MHD_Result send_response(MHD_Connection* connection, Response response) {
    const std::unique_ptr<MHD_Response, void (*)(MHD_Response*)> sent(
        MHD_create_response_from_buffer(response.body.size(), response.body.data(), MHD_RESPMEM_MUST_COPY),
        MHD_destroy_response);
    if (!sent) return MHD_NO;
    for (const auto& [name, value] : response.headers) MHD_add_response_header(sent.get(), name.c_str(), value.c_str());
    return MHD_queue_response(connection, response.status, sent.get());
}

/// False past the limit, which only a body in chunks can reach.
bool take_piece(Exchange& exchange, std::string_view piece) {
    Request& request = exchange.request;
    exchange.body_bytes += piece.size();
    if (exchange.body_bytes > (request.upload ? max_object_bytes : max_body_bytes)) return false;
    request.upload ? request.upload->write(piece) : static_cast<void>(request.body += piece);
    return true;
}

/// Called with the head, then with each piece of the body, and then with none. MHD_NO closes the connection.
MHD_Result on_request(void* context, MHD_Connection* connection, const char* path, const char* method,
                      const char* /*version*/, const char* piece, std::size_t* piece_size, void** state) try {
    auto& handler = *static_cast<RequestHandler*>(context);
    const bool is_head = *state == nullptr;
    if (is_head) *state = new Exchange();
    auto& exchange = *static_cast<Exchange*>(*state);
    if (is_head) {
        read_head(exchange.request, connection, path, method);
        exchange.refusal = handler.screen(exchange.request);
        // A short body is heard out, since a client may lose an answer that comes before its end.
        const bool is_long = announced_body_bytes(exchange.request) > max_body_bytes;
        return exchange.refusal && is_long ? send_response(connection, *exchange.refusal) : MHD_YES;
    }
    if (*piece_size > 0) return take_piece(exchange, {piece, std::exchange(*piece_size, 0)}) ? MHD_YES : MHD_NO;
    return send_response(connection, exchange.refusal ? *exchange.refusal : handler.answer(exchange.request));
} catch (const std::exception&) {
    return MHD_NO;
}

void on_request_end(void* /*context*/, MHD_Connection* /*connection*/, void** state,
                    MHD_RequestTerminationCode /*cause*/) {
    delete static_cast<Exchange*>(std::exchange(*state, nullptr));
}

std::string read_pem(const std::string& path) {
    try {
        return path.empty() ? "" : read_file(path_of(path));
    } catch (const std::exception&) {
        throw Refusal(path + ": cannot be read");
    }
}

}  // namespace

std::uint64_t announced_body_bytes(const Request& request) {
    return std::strtoull(text_named(request.headers, "content-length").c_str(), nullptr, 10);
}

HttpServer::HttpServer(RequestHandler& handler, const Options& options, Listener listener)
    : certificate_(read_pem(options.tls_certificate)),
      key_(read_pem(options.tls_key)),
      daemon_(nullptr, MHD_stop_daemon) {
    const bool has_tls = !options.tls_key.empty();
    if (has_tls && MHD_is_feature_supported(MHD_FEATURE_TLS) != MHD_YES)
        throw Refusal("--tls-key: this build has no TLS, so it serves this computer alone");
    std::vector<MHD_OptionItem> settings{
        {MHD_OPTION_LISTEN_SOCKET, static_cast<std::intptr_t>(listener.release()), nullptr},
        {MHD_OPTION_CONNECTION_LIMIT, most_connections, nullptr},
        {MHD_OPTION_PER_IP_CONNECTION_LIMIT,
         is_loopback(parse_address(options.address)) ? 0 : most_connections_of_a_peer, nullptr},
        {MHD_OPTION_CONNECTION_TIMEOUT, connection_timeout_s, nullptr},
        {MHD_OPTION_CONNECTION_MEMORY_LIMIT, max_head_bytes, nullptr},
        {MHD_OPTION_NOTIFY_COMPLETED, reinterpret_cast<std::intptr_t>(&on_request_end), nullptr}};
    if (has_tls) {
        settings.insert(settings.end(), {{MHD_OPTION_HTTPS_MEM_CERT, 0, certificate_.data()},
                                         {MHD_OPTION_HTTPS_MEM_KEY, 0, key_.data()},
                                         {MHD_OPTION_HTTPS_PRIORITIES, 0, const_cast<char*>(tls_priorities)}});
    }
    settings.push_back({MHD_OPTION_END, 0, nullptr});
    const unsigned flags = MHD_USE_AUTO | MHD_USE_INTERNAL_POLLING_THREAD | MHD_USE_THREAD_PER_CONNECTION |
                           MHD_USE_ITC | (has_tls ? MHD_USE_TLS : 0);
    daemon_.reset(MHD_start_daemon(flags, 0, nullptr, nullptr, on_request, &handler, MHD_OPTION_ARRAY, settings.data(),
                                   MHD_OPTION_END));
    if (daemon_) return;
    if (has_tls)
        throw Refusal(
            "--tls-certificate and --tls-key: expected PEM files that belong together, and a key without a passphrase");
    throw std::runtime_error("the web server cannot be started");
}

}  // namespace bitdose::service
