#include "network.hpp"

#ifdef _WIN32
#include <winsock2.h>
#include <ws2tcpip.h>
#else
#include <arpa/inet.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>
#endif

#include <fmt/core.h>

#include <charconv>
#include <utility>

namespace bitdose::service {
namespace {

constexpr auto no_socket = static_cast<Socket>(-1);

void switch_on(Socket socket, int level, int option) {
    const int on = 1;
    ::setsockopt(socket, level, option, reinterpret_cast<const char*>(&on), sizeof on);
}

#ifdef _WIN32
constexpr int port_sharing = SO_EXCLUSIVEADDRUSE;
int wait_for(pollfd& wanted, int time_ms) { return ::WSAPoll(&wanted, 1, time_ms); }
std::string last_socket_error() { return std::system_category().message(::WSAGetLastError()); }

Socket new_socket() {
    WSADATA unused;
    return ::WSAStartup(MAKEWORD(2, 2), &unused) == 0 ? ::socket(AF_INET, SOCK_STREAM, 0) : no_socket;
}
#else
constexpr int port_sharing = SO_REUSEADDR;  ///< with the closed connections of the last start
int wait_for(pollfd& wanted, int time_ms) { return ::poll(&wanted, 1, time_ms); }
std::string last_socket_error() { return std::generic_category().message(errno); }
Socket new_socket() { return ::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0); }
#endif

}  // namespace

Address parse_address(const std::string& text) {
    in_addr address{};
    if (::inet_pton(AF_INET, text.c_str(), &address) != 1)
        throw Refusal(text + ": expected an IPv4 address, such as 10.0.0.5");
    return ntohl(address.s_addr);
}

std::string address_text(Address address) {
    return fmt::format("{}.{}.{}.{}", address >> 24U, address >> 16U & 255U, address >> 8U & 255U, address & 255U);
}

void close_socket(Socket socket) {
#ifdef _WIN32
    ::closesocket(socket);
#else
    ::close(socket);
#endif
}

void shut_down_socket(Socket socket) {
#ifdef _WIN32
    ::shutdown(socket, SD_BOTH);
    ::CancelIoEx(reinterpret_cast<HANDLE>(socket), nullptr);  // a read that has begun would wait for the peer
#else
    ::shutdown(socket, SHUT_RDWR);
#endif
}

void acknowledge_at_once([[maybe_unused]] Socket socket) {
#ifdef TCP_QUICKACK
    switch_on(socket, IPPROTO_TCP, TCP_QUICKACK);
#endif
}

Listener::Listener(Address address, std::uint16_t port, const char* flag) : socket_(new_socket()) {
    sockaddr_in place{};
    place.sin_family = AF_INET;
    place.sin_addr.s_addr = htonl(address);
    place.sin_port = htons(port);
    auto* const general = reinterpret_cast<sockaddr*>(&place);
    socklen_t size = sizeof place;
    switch_on(socket_, SOL_SOCKET, port_sharing);
    if (::bind(socket_, general, size) != 0 || ::listen(socket_, SOMAXCONN) != 0 ||
        ::getsockname(socket_, general, &size) != 0) {
        const std::string cause = last_socket_error();
        close_socket(socket_);
        throw Refusal(fmt::format("{}: cannot listen on {}, port {}: {}", flag, address_text(address), port, cause));
    }
    port_ = ntohs(place.sin_port);
}

Listener::~Listener() {
    if (socket_ != no_socket) close_socket(socket_);
}

Socket Listener::release() { return std::exchange(socket_, no_socket); }

std::optional<Connection> Listener::accept(Milliseconds patience_ms) const {
    pollfd wanted{socket_, POLLIN, 0};
    if (wait_for(wanted, static_cast<int>(patience_ms)) <= 0) return std::nullopt;
    sockaddr_in peer{};
    socklen_t size = sizeof peer;
    const Socket accepted = ::accept(socket_, reinterpret_cast<sockaddr*>(&peer), &size);
    if (accepted == no_socket) return std::nullopt;
    switch_on(accepted, IPPROTO_TCP, TCP_NODELAY);
    return Connection{accepted, ntohl(peer.sin_addr.s_addr)};
}

Sender::Sender(const std::string& text) {
    const std::size_t start = text.rfind('@') + 1;
    const std::size_t slash = std::min(text.find('/', start), text.size());
    unsigned bits = 32;
    const char* const end = text.data() + text.size();
    if (slash < text.size() &&
        (std::from_chars(text.data() + slash + 1, end, bits).ptr != end || bits < 8 || bits > 32))
        throw Refusal("--sender " + text + ": expected 8 to 32 bits after the slash");
    if (start > 0) title_ = text.substr(0, start - 1);
    address_ = parse_address(text.substr(start, slash - start));
    mask_ = ~Address{0} << (32 - bits);
}

}  // namespace bitdose::service
