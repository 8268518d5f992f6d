#include "web/routes.hpp"

#include <fmt/core.h>

#include <array>
#include <charconv>

#include "embedded.hpp"
#include "intake.hpp"
#include "loose_logs.hpp"
#include "queue.hpp"
#include "removal.hpp"
#include "signoffs.hpp"
#include "trends.hpp"
#include "worklist.hpp"

namespace bitdose::service {
namespace {

constexpr Id most_days = 36500;

const TextsByName media_types{{".css", "text/css; charset=utf-8"},
                              {".html", "text/html; charset=utf-8"},
                              {".js", "text/javascript; charset=utf-8"},
                              {".json", "application/json"},
                              {".pdf", "application/pdf"},
                              {".dcm", "application/dicom"},
                              {".gz", "application/octet-stream"}};

std::string media_type_of(const std::string& name) {
    return text_named(media_types, name.substr(std::min(name.rfind('.'), name.size())));
}

std::optional<Id> whole_number(std::string_view digits) {
    Id value = 0;
    const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value);
    return error == std::errc() && end == digits.data() + digits.size() && value >= 0 ? std::optional(value)
                                                                                      : std::nullopt;
}

Id number_in_query(const Call& call, const char* key, Id usual, Id most) {
    const std::string text = text_named(call.request.query, key);
    const std::optional<Id> value = text.empty() ? usual : whole_number(text);
    if (!value || *value > most) throw Refusal(fmt::format("{}: expected a whole number up to {}", key, most));
    return *value;
}

/// An empty body stands for an empty object. Copying a value is recursive, so its depth is bounded.
Json body_of(const Call& call) {
    constexpr int max_depth = 8;
    const auto check_depth = [](int depth, Json::parse_event_t /*event*/, Json& /*value*/) {
        if (depth > max_depth) throw Refusal("the body is nested too deep");
        return true;
    };
    Json body = Json::parse(call.request.body.empty() ? "{}" : call.request.body, check_depth, false);
    if (!body.is_object()) throw Refusal("the body is no JSON object");
    return body;
}

std::string text_in(const Json& body, const char* key, const char* usual = nullptr) {
    if (!body.contains(key) && usual != nullptr) return usual;
    if (!body.contains(key) || !body[key].is_string()) throw Refusal(fmt::format("{}: expected a text", key));
    return body[key];
}

NewUser new_user_in(const Json& body) {
    return {text_in(body, "login"), text_in(body, "name"), text_in(body, "password"),
            body.value("is_administrator", Json()) == true};
}

Response empty_response() { return json_response(Json::object()); }

Response with_cookie(Response response, const Call& call, const std::string& token) {
    response.headers["Set-Cookie"] =
        fmt::format("{}={}; Path=/; HttpOnly; SameSite=Strict{}{}", cookie_name(call.parts), token,
                    call.parts.options.tls_key.empty() ? "" : "; Secure", token.empty() ? "; Max-Age=0" : "");
    return response;
}

Response start_session(const Call& call, const std::string& login, const std::string& password) {
    const std::string token = call.parts.accounts.log_in(login, password, call.request.peer);
    return with_cookie(json_response({{"token", token}}), call, token);
}

Response post_login(Call& call) {
    const Json body = body_of(call);
    return start_session(call, text_in(body, "login"), text_in(body, "password"));
}

Response post_invitation(Call& call) {
    const Json body = body_of(call);
    call.parts.accounts.accept_invitation(text_in(body, "invitation"), new_user_in(body));
    return post_login(call);
}

Response post_logout(Call& call) {
    call.parts.accounts.log_out(call.token);
    return with_cookie(empty_response(), call, "");
}

Response post_password(Call& call) {
    const Json body = body_of(call);
    Accounts& accounts = call.parts.accounts;
    const NewUser user{call.user["login"], call.user["name"], text_in(body, "new_password"),
                       call.user["is_administrator"]};
    accounts.log_out(accounts.log_in(user.login, text_in(body, "password"), call.request.peer));
    accounts.put_user(user);
    return start_session(call, user.login, user.password);
}

Response post_user(Call& call) {
    call.parts.accounts.put_user(new_user_in(body_of(call)));
    return empty_response();
}

Response delete_user(Call& call) {
    call.parts.accounts.remove_user(call.name);
    return empty_response();
}

Response get_service(Call& call) {
    const SiteParts& parts = call.parts;
    std::error_code ignored;
    return json_response({{"version", 1},
                          {"release", bitdose_version()},
                          {"user", call.user},
                          {"ae_title", parts.options.ae_title},
                          {"dicom_port", parts.dicom_port},
                          {"inbox", text_of(parts.store.inbox())},
                          {"watched_folders", parts.options.watched_folders},
                          {"machines", parts.options.machines},
                          {"keep_days", parts.options.keep_days},
                          {"free_bytes", std::filesystem::space(parts.store.folder(), ignored).available}});
}

void add_progress(Json& check, const Call& call) {
    check["progress_percent"] = check["state"] == "running" ? Json(call.parts.worker.progress_percent()) : Json();
}

Response get_checks(Call& call) {
    const TextsByName& query = call.request.query;
    Json list = worklist(call.parts.store.database, {.words = text_named(query, "search"),
                                                     .view = text_named(query, "view"),
                                                     .limit = number_in_query(call, "limit", 50, 1000),
                                                     .offset = number_in_query(call, "offset", 0, 1'000'000'000)});
    for (Json& check : list["checks"]) add_progress(check, call);
    return json_response(list);
}

Response get_check(Call& call) {
    Store& store = call.parts.store;
    Json check = check_details(store.database, call.check);
    add_progress(check, call);
    check["signoffs"] = signoffs_of(store.database, call.check);
    check["is_report_intact"] = check["state"] == "done" ? Json(is_report_intact(store, check)) : Json();
    return json_response(check);
}

Response get_check_file(Call& call) {
    Store& store = call.parts.store;
    for (const char* name : {"report.json", "report.html", "report.pdf", "dose.dcm", "dose.record.json", "slices.gz"}) {
        const Path path = store.check_folder(call.check) / name;
        if (call.name != name || check_row(store.database, call.check)["state"] != "done" ||
            !std::filesystem::exists(path))
            continue;
        Response response{200, read_file(path), {{"Content-Type", media_type_of(name)}}};
        if (call.name == "slices.gz") response.headers["Content-Encoding"] = "gzip";
        if (call.name == "report.html") {
            response.headers["Content-Security-Policy"] =
                "default-src 'none'; style-src 'unsafe-inline'; img-src data:; frame-ancestors 'self'; sandbox "
                "allow-same-origin allow-modals";
        }
        return response;
    }
    throw Refusal("the check has no such file", 404);
}

Response post_again(Call& call) {
    const Json settings = body_of(call).value("settings", Json::object());
    return json_response(
        {{"id", check_again(call.parts.store.database, call.parts.options, call.check, settings, call.user["login"])}});
}

Response post_cancel(Call& call) {
    call.parts.worker.cancel(call.check);
    return empty_response();
}

Response post_claim(Call& call) {
    claim_log(call.parts.store.database, call.check);
    note(fmt::format("the log of check {} is given to its plan by {}", call.check,
                     call.user["login"].get<std::string>()));
    return empty_response();
}

Response post_signoff(Call& call) {
    const Json body = body_of(call);
    return json_response(sign_off(call.parts.store, call.check,
                                  {.login = call.user["login"],
                                   .name = call.user["name"],
                                   .decision = text_in(body, "decision", "accepted"),
                                   .comment = text_in(body, "comment", ""),
                                   .report_sha256 = text_in(body, "report_sha256")}));
}

Response delete_case(Call& call) {
    remove_case(call.parts.store, call.check);
    note(fmt::format("the case of check {} is removed by {}", call.check, call.user["login"].get<std::string>()));
    return empty_response();
}

Response post_removal(Call& call) {
    const Json days = body_of(call).value("older_than_days", Json());
    if (!days.is_number() || days < 0 || days > most_days)
        throw Refusal(fmt::format("older_than_days: expected 0 to {}", most_days));
    const std::size_t count =
        remove_older_than(call.parts.store, static_cast<Milliseconds>(days.get<double>() * day_ms));
    note(fmt::format("{} old cases are removed by {}", count, call.user["login"].get<std::string>()));
    return json_response({{"removed", count}});
}

Response post_file(Call& call) {
    Store& store = call.parts.store;
    Arrival arrival{text_named(call.request.query, "name")};
    if (const Id check = number_in_query(call, "check", 0, std::numeric_limits<Id>::max()); check > 0) {
        const std::vector<Json> plans = store.database.rows(
            "SELECT id FROM inputs JOIN objects ON id = object WHERE check_id = ? AND kind = 'plan'", check);
        if (plans.size() != 1) throw Refusal("check: expected the check of one plan");
        arrival.plan = plans[0]["id"];
    }
    return json_response({{"kind", take_in(store, call.request.upload.value(),
                                           arrival)}});  // NOLINT(bugprone-unchecked-optional-access)
}

Response get_trends(Call& call) {
    const Milliseconds since_ms = now_ms() - number_in_query(call, "days", 365, most_days) * day_ms;
    return json_response(trends(call.parts.store.database, since_ms, number_in_query(call, "baseline", 0, 1'000'000)));
}

using enum Access;
constexpr std::array routes{
    Route{"GET", "/", users, [](Call&) { return page_response("index.html"); }},
    Route{"GET", "/page/login.js", anyone, [](Call&) { return page_response("login.js"); }},
    Route{"GET", "/page/style.css", anyone, [](Call&) { return page_response("style.css"); }},
    Route{"GET", "/page/*", users, [](Call& call) { return page_response(call.name); }},
    Route{"POST", "/api/login", anyone, post_login},
    Route{"POST", "/api/invitation", anyone, post_invitation},
    Route{"POST", "/api/logout", users, post_logout},
    Route{"POST", "/api/password", users, post_password},
    Route{"GET", "/api/users", administrators,
          [](Call& call) {
              return json_response({{"users", call.parts.accounts.users()}});
          }},
    Route{"POST", "/api/users", administrators, post_user},
    Route{"DELETE", "/api/users/*", administrators, delete_user},
    Route{"GET", "/api/service", users, get_service},
    Route{"GET", "/api/checks", users, get_checks},
    Route{"GET", "/api/checks/#", users, get_check},
    Route{"GET", "/api/checks/#/*", users, get_check_file},
    Route{"POST", "/api/checks/#/again", users, post_again},
    Route{"POST", "/api/checks/#/cancel", users, post_cancel},
    Route{"POST", "/api/checks/#/claim", users, post_claim},
    Route{"POST", "/api/checks/#/signoff", users, post_signoff},
    Route{"DELETE", "/api/checks/#", administrators, delete_case},
    Route{"POST", "/api/removal", administrators, post_removal},
    Route{"POST", "/api/files", users, post_file, true},
    Route{"GET", "/api/unplaced", users, [](Call& call) { return json_response(unplaced(call.parts.store.database)); }},
    Route{"GET", "/api/signoffs", users,
          [](Call& call) { return json_response(signoff_log(call.parts.store.database)); }},
    Route{"GET", "/api/trends", users, get_trends}};

bool matches_path(std::string_view pattern, Call& call) {
    std::string_view rest = call.request.path;
    for (const char sign : pattern) {
        const std::string_view word = sign == '#' || sign == '*' ? rest.substr(0, rest.find('/')) : rest.substr(0, 1);
        if (sign == '#') call.check = whole_number(word).value_or(0);
        if (sign == '*') call.name = word;
        if (word.empty() || (sign == '#' ? call.check == 0 : sign != '*' && word[0] != sign)) return false;
        rest.remove_prefix(word.size());
    }
    return rest.empty();
}

}  // namespace

const Route* find_route(Call& call) {
    const std::string method = call.request.method == "HEAD" ? "GET" : call.request.method;
    for (const Route& route : routes) {
        if (route.method == method && matches_path(route.path, call)) return &route;
    }
    return nullptr;
}

std::string cookie_name(const SiteParts& parts) { return fmt::format("bitdose-{}", parts.http_port); }

Response json_response(const Json& value, unsigned status) {
    return {status, json_text(value), {{"Content-Type", "application/json"}}};
}

Response page_response(const std::string& name, unsigned status) {
    if (embedded_file(name).empty() || media_type_of(name).empty()) throw Refusal("there is no such page", 404);
    return {status, std::string(embedded_file(name)), {{"Content-Type", media_type_of(name)}}};
}

}  // namespace bitdose::service
