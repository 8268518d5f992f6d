"""A service of the test's own on loopback, and the clients that talk to it."""

import http.client
import json
import os
import re
import signal
import sqlite3
import subprocess
import threading
import time
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace

BITDOSE = Path(os.environ.get("BITDOSE", Path(__file__).resolve().parents[2] / "build/bin/bitdose"))
STOP_SIGNAL = signal.Signals[os.environ.get("BITDOSE_STOP_SIGNAL", "SIGTERM")]  # Wine passes on only SIGINT
PASSWORD = "a long enough password"
# Coarse voxels are quick.
SETTINGS = {"voxel_mm": 16, "uncertainty_percent": 2.5, "gamma_percent": 6, "causes": False, "point_doses": False}
ADMINISTRATOR = {"login": "ada", "name": "Ada Physicist", "password": PASSWORD}


def until(probe, patience_s=60):
    deadline = time.monotonic() + patience_s
    while not (found := probe()):
        assert time.monotonic() < deadline, "it did not come about"
        time.sleep(0.1)
    return found


def serve(*flags):
    """For a command that ends by itself."""
    return subprocess.run([BITDOSE, "serve", *map(str, flags)], capture_output=True, text=True, timeout=60)


class Service:
    def __init__(self, folder, *flags, tls=None, settings=SETTINGS, threads=1, quiet_s=0.2):
        self.data, self.tls, self.log, self.process, self.token = folder / "data é", tls, [], None, None
        folder.mkdir(exist_ok=True)
        (folder / "settings.json").write_text(json.dumps(settings))
        self.flags = ["--data", self.data, "--machine", "varian-millennium", "--dicom-port", 0, "--http-port", 0]
        self.flags += ["--settings", folder / "settings.json", "--devices", "cpu", "--threads", threads]
        self.flags += ["--quiet-time", quiet_s, *flags, *([] if "--dose-wait" in flags else ["--dose-wait", 3600])]

    def start(self, *flags, logs_in=True):
        command = [BITDOSE, "serve", *map(str, [*self.flags, *flags])]
        self.process = subprocess.Popen(command, stderr=subprocess.PIPE, text=True)
        for line in self.process.stderr:
            self.log.append(line)
            if found := re.search(r"DICOM: .* port (\d+)", line):
                self.dicom_port = int(found[1])
            if found := re.search(r"the page is at (.*:(\d+)/)", line):
                self.url, self.http_port = found[1], int(found[2])
                break
        else:
            raise AssertionError("".join(self.log))
        self.reader = threading.Thread(target=self.log.extend, args=[self.process.stderr])
        self.reader.start()
        self.token = None
        if logs_in:
            is_first = (self.data / "first-login.txt").exists()
            fields = ADMINISTRATOR | ({"invitation": self.invitation()} if is_first else {})
            self.token = self.post("invitation" if is_first else "login", fields)["token"]
        return self

    def stop(self, kills=False):
        self.process.send_signal(signal.SIGKILL if kills else STOP_SIGNAL)
        status = self.process.wait(60)
        self.reader.join()
        return status

    def __enter__(self):
        return self

    def __exit__(self, *_):
        if self.process:
            self.stop(kills=True)

    def invitation(self):
        return (self.data / "first-login.txt").read_text().strip().partition("=")[2]

    def request(self, method, path, body=None, headers=None, token=True):
        """With the administrator's token, unless `token` is another or None."""
        token = self.token if token is True else token
        usual = {"Content-Type": "application/octet-stream" if isinstance(body, bytes) else "application/json"}
        usual |= {"Authorization": f"Bearer {token}"} if token else {}
        if self.tls:
            connection = http.client.HTTPSConnection("127.0.0.1", self.http_port, timeout=60, context=self.tls)
        else:
            connection = http.client.HTTPConnection("127.0.0.1", self.http_port, timeout=60)
        with closing(connection):
            connection.request(
                method, path, json.dumps(body) if isinstance(body, dict) else body, usual | (headers or {})
            )
            response = connection.getresponse()
            return SimpleNamespace(status=response.status, headers=response.headers, body=response.read())

    def call(self, method, path, body=None, status=200, **options):
        response = self.request(method, f"/api/{path}", body, **options)
        assert response.status == status, response.body
        return json.loads(response.body)

    def get(self, path, **options):
        return self.call("GET", path, **options)

    def post(self, path, body, **options):
        return self.call("POST", path, body, **options)

    def checks(self, search=""):
        """The oldest first."""
        return self.get(f"checks?limit=1000&search={search}")["checks"][::-1]

    def ended(self, search="", count=1):
        """The checks, once there are so many and all have ended."""

        def probe():
            checks = self.checks(search)
            return len(checks) >= count and all(one["state"] in ("done", "refused") for one in checks) and checks

        return until(probe)

    def missing(self, search, *wanted):
        """Waits until the last check lacks just these."""
        until(lambda: [(one["state"], one["missing"]) for one in self.checks(search)[-1:]] == [("waiting", [*wanted])])

    def sign(self, check, status=200, **fields):
        return self.post(
            f"checks/{check['id']}/signoff", {"report_sha256": check["report_sha256"]} | fields, status=status
        )

    def sender(self, *files, flags=(), program="storescu"):
        command = [program, "-aec", "BITDOSE", *flags, "127.0.0.1", str(self.dicom_port), *files]
        return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, errors="replace")

    def send(self, *files, **options):
        """Whether all were acknowledged."""
        sender = self.sender(*files, **options)
        self.sender_said = sender.communicate(timeout=60)[0]
        return sender.returncode == 0

    def sql(self, statement, *values):
        with closing(sqlite3.connect(self.data / "bitdose.sqlite", timeout=30)) as database, database:
            return database.execute(statement, values).fetchall()

    def add_made_up_checks(self, results):
        """Rows without files, for the list and the trends. Each is a machine, a pass rate and a mean dose."""
        with closing(sqlite3.connect(self.data / "bitdose.sqlite", timeout=30)) as database, database:
            start_ms = int(time.time() * 1000) - 600_000 * len(results)
            for i, (machine, gamma, dose) in enumerate(results):
                patient, time_ms = f"M{i:05}", start_ms + 600_000 * i
                subject = database.execute(
                    "INSERT INTO subjects (kind, plans, patient_id) VALUES ('plan', ?, ?)",
                    (f'["{machine}.{i}"]', patient),
                ).lastrowid
                database.execute(
                    "INSERT INTO checks (subject, kind, state, created_ms, finished_ms, patient_id, patient_name,"
                    " plan_label, machine, technique, verdict, gamma_criteria, gamma_percent, mean_dose_percent)"
                    " VALUES (?, 'plan', 'done', ?, ?, ?, 'Made^Up', 'Plan', ?, 'Arc', ?, '3%/2 mm', ?, ?)",
                    (subject, time_ms, time_ms, patient, machine, "pass" if gamma >= 95 else "fail", gamma, dose),
                )
