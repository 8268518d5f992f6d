"""Logins, other sites, limits, TLS and the list of senders."""

import os
import socket
import ssl
import stat
import subprocess
from pathlib import Path

import pytest
from running import ADMINISTRATOR, BITDOSE, PASSWORD, Service, serve

PATHS = ["/", "/page/app.js", "/page/index.html", "/api/service", "/api/checks", "/api/checks/1", "/api/trends"]
PATHS += [
    "/api/checks/1/report.pdf",
    "/api/checks/1/slices.gz",
    "/api/signoffs",
    "/api/users",
    "/api/unplaced",
    "/other",
]


def answer_to(port, message):
    """What comes before the connection is closed."""
    with socket.create_connection(("127.0.0.1", port), timeout=20) as connection:
        try:
            connection.sendall(message)
            return connection.makefile("rb").read()
        except ConnectionError:
            return b""


def test_the_first_login_needs_the_link_which_serves_once(own):
    own.start(logs_in=False)
    for path in (own.data, own.data / "first-login.txt", own.data / "bitdose.sqlite"):
        assert stat.S_IMODE(path.stat().st_mode) & 0o077 == 0
    invitation = own.invitation()
    assert invitation not in "".join(own.log)
    own.post("login", ADMINISTRATOR, status=401)
    own.post("invitation", ADMINISTRATOR | {"invitation": ""}, status=403)
    own.post("invitation", ADMINISTRATOR | {"invitation": invitation, "password": "short"}, status=400)
    own.post("invitation", ADMINISTRATOR | {"invitation": invitation})
    own.post("invitation", ADMINISTRATOR | {"invitation": invitation}, status=403)
    assert own.sql("SELECT password_hash FROM users")[0][0].startswith("$argon2id$")
    own.stop()
    own.start("--invite", logs_in=False)
    own.post("invitation", ADMINISTRATOR | {"invitation": own.invitation(), "password": "a new one, for the lost"})


def test_everything_needs_a_login(service):
    for token in (None, "0" * 64):
        assert {service.request("GET", path, token=token).status for path in PATHS} == {401}
        assert {service.request(method, "/api/checks/1", {}, token=token).status for method in ("POST", "DELETE")} == {
            401
        }
        assert service.request("POST", "/api/files", b"", token=token).status == 401
    for path in ("/page/../bitdose.sqlite", "/page/schema.sql", "/api/checks/1/..%2F..%2Fbitdose.sqlite"):
        assert service.request("GET", path).status == 404


def test_users_roles_passwords_and_guessing(service):
    user = {"login": "bo", "name": "Bo", "password": PASSWORD}
    service.post("users", user)
    token = service.post("login", user | {"login": "Bo"})["token"]
    service.get("users", token=token, status=403)
    service.call("DELETE", "checks/1", token=token, status=403)
    changed = service.post("password", {"password": PASSWORD, "new_password": "another long one"}, token=token)["token"]
    service.get("checks", token=token, status=401)
    assert [service.request("POST", "/api/login", user).status for _ in range(6)] == [401] * 5 + [429]
    service.get("checks", token=changed)
    service.call("DELETE", "users/bo")
    service.get("checks", token=changed, status=401)
    service.call("DELETE", "users/ada", status=409)


def test_other_sites_can_neither_ask_nor_frame(service):
    cookie = service.request("POST", "/api/login", ADMINISTRATOR).headers["Set-Cookie"]
    assert "HttpOnly" in cookie and "SameSite=Strict" in cookie

    def log_out(**headers):
        return service.request("POST", "/api/logout", {}, {"Cookie": cookie.split(";")[0]} | headers, token=None).status

    assert log_out(Origin="http://127.0.0.1:1") == log_out(Origin="null") == log_out(Host="other.example") == 403
    assert log_out(**{"Content-Type": "text/plain"}) == 415
    assert [log_out(Origin=service.url.rstrip("/")), log_out()] == [200, 401]
    policy = service.request("GET", "/").headers["Content-Security-Policy"]
    assert "default-src 'none'" in policy and "frame-ancestors 'none'" in policy


def test_what_is_past_a_limit_is_refused_at_once(service):
    head = f"POST /api/%s HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {service.token}\r\n".encode()
    as_json, as_file = b"Content-Type: application/json\r\n", b"Content-Type: application/octet-stream\r\n"
    for start in (head % b"login" + as_json, head % b"files" + as_file):
        assert answer_to(service.http_port, start + b"Content-Length: 600000000\r\n\r\n").startswith(b"HTTP/1.1 413")
    chunks = b"Transfer-Encoding: chunked\r\n\r\n" + (b"1000\r\n" + b" " * 4096 + b"\r\n") * 20
    assert answer_to(service.http_port, head % b"login" + as_json + chunks) == b""
    assert answer_to(service.http_port, head % b"login" + b"Long: header\r\n" * 5000)[:12] in (b"HTTP/1.1 431", b"")
    assert "too deep" in service.post("login", "[" * 30000 + "]" * 30000, status=400)["error"]
    service.post("login", {"login": 1}, status=400)
    service.get("checks?limit=1001", status=400)
    for message in (b"GET / HTTP/1.1\r\n\r\n", b"\x01\x00\xff\xff\xff\xff"):
        assert not answer_to(service.dicom_port, message).startswith(b"\x02")

    idle = [socket.create_connection(("127.0.0.1", port)) for port in (service.http_port, service.dicom_port) * 40]
    assert service.send(program="echoscu") and service.get("service")
    for connection in idle:
        connection.close()


def test_it_listens_on_loopback_and_beyond_only_with_tls_and_senders(service, tmp_path):
    listening = [line.split() for line in Path("/proc/net/tcp").read_text().splitlines()]
    ports = [f"{port:04X}" for port in (service.dicom_port, service.http_port)]
    assert [row[1][:8] for row in listening if row[3] == "0A" and row[1][9:] in ports] == ["0100007F"] * 2
    for flags in ([], ["--sender", "127.0.0.1"], ["--tls-certificate", "a", "--tls-key", "b"]):
        done = serve("--data", tmp_path / "data", "--machine", "varian-millennium", "--listen", "0.0.0.0", *flags)
        assert done.returncode == 2 and "--listen: beyond this computer" in done.stderr


def test_tls_and_the_list_of_senders(tmp_path):
    certificate, key = tmp_path / "certificate.pem", tmp_path / "key.pem"
    making = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test -addext"
    subprocess.run([*making.split(), "subjectAltName=IP:127.0.0.1", "-keyout", key, "-out", certificate], check=True)
    trust = ssl.create_default_context(cafile=certificate)
    with Service(tmp_path, "--tls-certificate", certificate, tls=trust) as own:
        assert "expected PEM files" in serve(*own.flags, "--tls-key", certificate).stderr
        own.start("--tls-key", key, "--sender", "TPS@127.0.0.1", "--sender", "127.0.1.0/24")
        assert "Secure" in own.request("POST", "/api/login", ADMINISTRATOR).headers["Set-Cookie"]
        assert b"HTTP" not in answer_to(own.http_port, b"GET / HTTP/1.1\r\nHost: localhost\r\n\r\n")
        assert own.send(program="echoscu", flags=["-aet", "TPS"])
        assert not own.send(program="echoscu", flags=["-aet", "OTHER"])
        assert not own.send(program="echoscu", flags=["-aet", "TPS", "-aec", "OTHER"])
        with socket.create_connection(("127.0.0.1", own.dicom_port), 5, ("127.0.2.1", 0)) as stranger:
            assert stranger.recv(1) == b""


@pytest.mark.parametrize(
    ("flags", "words"),
    [(["--machine", "none-such"], "none-such"), (["--sender", "tps"], "IPv4"), (["--watch", "/none"], "is no folder")],
)
def test_a_wrong_flag_is_refused_at_the_start(own, flags, words):
    done = serve(*own.flags, *flags)
    assert done.returncode == 2 and words in done.stderr


def test_an_unreadable_folder_is_not_watched_in_silence(own, tmp_path):
    (tmp_path / "exports").mkdir(mode=0)
    like_any_user = ["setpriv", "--bounding-set", "-dac_override,-dac_read_search"] if os.geteuid() == 0 else []
    command = [*like_any_user, BITDOSE, "serve", *map(str, own.flags), "--watch", tmp_path / "exports"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert done.returncode == 2 and "may not read this folder" in done.stderr
