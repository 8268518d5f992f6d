#include "web/site.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace bitdose::service {
namespace {

Response failure_response(const std::string& message, unsigned status) {
    return json_response({{"error", message}}, status);
}

/// A response keeps any of these that it has already.
Response with_safe_headers(Response response) {
    response.headers.insert(
        {{"Content-Security-Policy",
          "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; "
          "frame-src 'self'; form-action 'none'; base-uri 'none'; frame-ancestors 'none'"},
         {"Cache-Control", "no-store"},
         {"Cross-Origin-Resource-Policy", "same-origin"},
         {"Referrer-Policy", "same-origin"},
         {"X-Content-Type-Options", "nosniff"},
         {"X-Frame-Options", "SAMEORIGIN"}});
    return response;
}

std::string token_of(const Request& request, const SiteParts& parts) {
    constexpr std::string_view scheme = "Bearer ";
    const std::string authorization = text_named(request.headers, "authorization");
    return authorization.starts_with(scheme) ? authorization.substr(scheme.size())
                                             : text_named(request.cookies, cookie_name(parts));
}

/// No form can send these types, and another site's script may not without asking.
void check_body(const Request& request, const Route& route) {
    if (route.method != "POST") return;
    const std::string type = lower_case(text_named(request.headers, "content-type"));
    const char* const expected = route.takes_upload ? "application/octet-stream" : "application/json";
    if (type.substr(0, type.find(';')) != expected)
        throw Refusal(fmt::format("Content-Type: expected {}", expected), 415);
    const std::uint64_t limit = route.takes_upload ? max_object_bytes : max_body_bytes;
    if (announced_body_bytes(request) > limit)
        throw Refusal(fmt::format("the body is larger than the limit of {} bytes", limit), 413);
}

}  // namespace

/// Without TLS, only the Host tells that a browser has not been led here under another site's name.
void Site::check_origin(const Request& request) const {
    const bool has_tls = !parts_.options.tls_key.empty();
    const std::string host = lower_case(text_named(request.headers, "host"));
    const std::string name = host.substr(0, host.find(':'));
    if (!has_tls && name != "localhost" && name != parts_.options.address)
        throw Refusal("Host: expected localhost", 403);
    const std::string origin = text_named(request.headers, "origin");
    if (!origin.empty() && origin != (has_tls ? "https://" : "http://") + host)
        throw Refusal("the request is from another site", 403);
}

template <class Work>
std::optional<Response> Site::admitting(Request& request, const Work& work) {
    try {
        check_origin(request);
        Call call{parts_, request, token_of(request, parts_)};
        call.user = parts_.accounts.user_of(call.token);
        const Route* route = find_route(call);
        if (call.user.is_null() && (route == nullptr || route->access != Access::anyone))
            return with_safe_headers(request.path == "/" ? page_response("login.html", 401)
                                                         : failure_response("log in first", 401));
        if (route == nullptr) throw Refusal("there is no such page", 404);
        if (route->access == Access::administrators && call.user["is_administrator"] != true)
            throw Refusal("only an administrator may do this", 403);
        check_body(request, *route);
        std::optional<Response> response = work(*route, call);
        return response ? std::optional(with_safe_headers(*std::move(response))) : std::nullopt;
    } catch (const Refusal& refusal) {
        return with_safe_headers(failure_response(refusal.what(), refusal.status));
    } catch (const std::exception& failure) {
        note("the page: " + loggable(failure));
        const bool is_of_storage = dynamic_cast<const StorageFailure*>(&failure) != nullptr;
        return with_safe_headers(failure_response(loggable(failure), is_of_storage ? 507 : 500));
    }
}

std::optional<Response> Site::screen(Request& request) {
    return admitting(request, [&](const Route& route, const Call& /*call*/) {
        if (route.takes_upload) request.upload.emplace(parts_.store.scratch());
        return std::optional<Response>();
    });
}

Response Site::answer(Request& request) {
    return admitting(request, [](const Route& route, Call& call) { return route.answer(call); }).value_or(Response());
}

}  // namespace bitdose::service
