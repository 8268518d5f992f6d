#include "accounts.hpp"

#include <fmt/core.h>
#include <sodium.h>

#include <array>
#include <fstream>

#include "file_system.hpp"

namespace bitdose::service {
namespace {

constexpr std::size_t least_password_bytes = 10;
constexpr std::size_t most_name_bytes = 100;
constexpr int free_tries = 5;
constexpr Milliseconds wait_after_failures_ms = 60'000;
constexpr Milliseconds failure_memory_ms = 3'600'000;

/// Argon2id, with its salt and costs.
std::string password_hash(const std::string& password) {
    std::array<char, crypto_pwhash_STRBYTES> hash{};
    if (crypto_pwhash_str(hash.data(), password.data(), password.size(), crypto_pwhash_OPSLIMIT_INTERACTIVE,
                          crypto_pwhash_MEMLIMIT_INTERACTIVE) != 0)
        throw std::bad_alloc();
    return hash.data();
}

void check_new_user(const NewUser& user) {
    if (user.login.empty() || user.login.size() > most_name_bytes ||
        lower_case(user.login).find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789.-_@") != std::string::npos)
        throw Refusal("a login is made of letters, digits and . - _ @");
    if (user.name.find_first_not_of(' ') == std::string::npos || user.name.size() > most_name_bytes)
        throw Refusal(fmt::format("a name has 1 to {} letters", most_name_bytes));
    if (user.password.size() < least_password_bytes)
        throw Refusal(fmt::format("a password has at least {} characters", least_password_bytes));
}

Json with_boolean_role(Json user) {
    if (!user.is_null()) user["is_administrator"] = user["is_administrator"] == 1;
    return user;
}

}  // namespace

Accounts::Accounts(Store& store) : store_(store) { std::filesystem::remove(invitation_path()); }

bool Accounts::has_administrator() {
    return !store_.database.rows("SELECT 1 FROM users WHERE is_administrator").empty();
}

std::string Accounts::invite_administrator(const std::string& url) {
    const std::string token = random_token();
    std::string link = url + "#invitation=" + token;
    std::ofstream file(invitation_path());
    keep_to_owner(invitation_path());
    if (!(file << link << '\n' << std::flush))
        throw StorageFailure("the invitation cannot be written; is the disk full?");
    const std::scoped_lock lock(mutex_);
    invitation_sha256_ = sha256(token);
    return link;
}

void Accounts::accept_invitation(const std::string& token, NewUser user) {
    check_new_user(user);
    if (const std::scoped_lock lock(mutex_); sha256(token) == invitation_sha256_) {
        invitation_sha256_.clear();
    } else {
        throw Refusal("this link has been used, or is of an earlier start of the service", 403);
    }
    std::filesystem::remove(invitation_path());
    user.is_administrator = true;
    put_user(user);
}

void Accounts::put_user(const NewUser& user) {
    check_new_user(user);
    const std::string login = lower_case(user.login);
    const std::scoped_lock turn(hashing_);
    const std::string hash = password_hash(user.password);
    Transaction transaction(store_.database);
    store_.database.run("REPLACE INTO users VALUES (?, ?, ?, ?)", login, user.name, hash, user.is_administrator);
    if (!has_administrator()) throw Refusal("one administrator must remain", 409);
    transaction.commit();
    end_sessions_of(login);
}

void Accounts::remove_user(const std::string& login) {
    const std::scoped_lock turn(hashing_);
    Transaction transaction(store_.database);
    if (store_.database.rows("DELETE FROM users WHERE login = ? RETURNING 1", login).empty())
        throw Refusal("there is no such user", 404);
    if (!has_administrator()) throw Refusal("one administrator must remain", 409);
    transaction.commit();
    end_sessions_of(login);
}

std::vector<Json> Accounts::users() {
    std::vector<Json> all = store_.database.rows("SELECT login, name, is_administrator FROM users ORDER BY login");
    for (Json& user : all) user = with_boolean_role(user);
    return all;
}

/// Before the password is tried, so that many tries at once gain nothing.
void Accounts::count_try(const std::string& key) {
    const std::scoped_lock lock(mutex_);
    std::erase_if(failures_, [](const auto& entry) { return entry.second.last_ms < now_ms() - failure_memory_ms; });
    Failures& failures = failures_[key];
    if (failures.count >= free_tries && now_ms() < failures.last_ms + wait_after_failures_ms)
        throw Refusal("too many tries; wait a minute", 429);
    failures = {failures.count + 1, now_ms()};
}

std::string Accounts::log_in(const std::string& login, const std::string& password, const std::string& peer) {
    const std::string key = sha256(peer + ' ' + lower_case(login));
    count_try(key);
    const std::scoped_lock turn(hashing_);
    const Json user = store_.database.row("SELECT password_hash FROM users WHERE login = ?", lower_case(login));
    if (user.is_null()) password_hash(password);  // which takes as long
    if (user.is_null() || crypto_pwhash_str_verify(user["password_hash"].get<std::string>().c_str(), password.data(),
                                                   password.size()) != 0) {
        note("a login from " + peer + " failed");
        throw Refusal("the login or the password is wrong", 401);
    }
    std::string token = random_token();
    const std::scoped_lock lock(mutex_);
    failures_.erase(key);
    std::erase_if(sessions_, [](const auto& entry) { return entry.second.end_ms < now_ms(); });
    sessions_[sha256(token)] = {lower_case(login), now_ms() + session_time_ms};
    return token;
}

void Accounts::log_out(const std::string& token) {
    const std::scoped_lock lock(mutex_);
    sessions_.erase(sha256(token));
}

void Accounts::end_sessions_of(const std::string& login) {
    const std::scoped_lock lock(mutex_);
    std::erase_if(sessions_, [&](const auto& entry) { return entry.second.login == login; });
}

Json Accounts::user_of(const std::string& token) {
    std::unique_lock lock(mutex_);
    const auto session = sessions_.find(sha256(token));
    if (session == sessions_.end() || session->second.end_ms < now_ms()) return {};
    const std::string login = session->second.login;
    lock.unlock();
    return with_boolean_role(
        store_.database.row("SELECT login, name, is_administrator FROM users WHERE login = ?", login));
}

}  // namespace bitdose::service
