"""What the service must do on Windows, beyond tests/service. BITDOSE is a script that starts the program under Wine."""

import os
import shutil
import socket
import stat
from pathlib import Path

from exports import Export
from running import Service, serve


def test_a_case_by_dicom_and_one_from_a_share_pass(tmp_path):
    share = Path(os.environ["WINEPREFIX"], "dosdevices/unc/planning/exports")
    share.parent.mkdir(parents=True, exist_ok=True)
    share.unlink(missing_ok=True)
    share.symlink_to(Export(tmp_path, "ID-shared").folder)
    with Service(tmp_path, "--watch", r"\\planning\exports").start() as service:
        assert service.send(*Export(tmp_path, "ID-sent").files)
        for patient in ("ID-sent", "ID-shared"):
            assert [check["verdict"] for check in service.ended(patient)] == ["pass"]
        refused = serve("--data", service.data, "--backup", r"\\planning\exports\backup")
        assert refused.returncode == 2 and "network path" in refused.stderr


def test_other_users_are_shut_out_of_a_folder_that_held_files(tmp_path):
    """Wine shows an access list as a mode."""
    with Service(tmp_path) as service:
        shutil.copytree(Export(tmp_path, "ID-early").folder, service.data / "inbox")
        service.start(logs_in=False)
        made = [path for path in service.data.iterdir() if path.name not in ("inbox", "lock")]
        assert {"bitdose.sqlite", "bitdose.sqlite-wal", "first-login.txt", "scratch"} <= {path.name for path in made}
        assert [path for path in made if path.stat().st_mode & stat.S_IRWXO] == []


def test_its_own_folder_cannot_be_watched_under_another_spelling(tmp_path):
    refused = serve(*Service(tmp_path).flags, "--watch", "z:" + str(tmp_path).upper())
    assert refused.returncode == 2 and "holds the service's own files" in refused.stderr


def test_a_silent_sender_does_not_hold_up_ctrl_c(tmp_path):
    with Service(tmp_path).start() as service, socket.create_connection(("127.0.0.1", service.dicom_port)):
        assert service.send(program="echoscu")
        assert service.stop() == 0 and service.log[-1].endswith(" stopped\n")
