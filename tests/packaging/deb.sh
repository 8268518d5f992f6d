#!/usr/bin/env bash
# usage: deb.sh FOLDER
# Installs the .deb in FOLDER with apt in a bare root, and uses, renews and purges it there. No systemd runs in the root.
# shellcheck source=tests/packaging/bare_root.sh
source "$(dirname "$0")/bare_root.sh"
deb=$(echo "$packages"/bitdose_*.deb)
unit=$root/usr/lib/systemd/system/bitdose.service
settings=$root/etc/bitdose/service.conf

install_deb() {
    cp "$deb" "$root/tmp/bitdose.deb"
    apt_in_root update
    apt_in_root install /tmp/bitdose.deb
    [[ -z $(find "$root/etc/systemd" -name bitdose.service) ]] || fail "the service is enabled before it is configured"
}

check_unit() {
    local said
    said=$(systemd-analyze verify --root="$root" --recursive-errors=no "$unit" 2>&1) || fail "systemd-analyze said: $said"
    [[ -z $said ]] || fail "systemd-analyze said: $said"
    systemd-analyze security --offline=yes "$unit" | tail -n 1
}

unit_setting() { sed -n "s/^$1=//p" "$unit"; }

# Sets 'start' to a command that runs the unit's ExecStart with its user, folders, environment and umask.
imitate_systemd() {
    local user
    user=$(unit_setting User)
    in_root install -d -m 700 -o "$user" -g "$user" "/var/cache/$(unit_setting CacheDirectory)"
    start=(setpriv --reuid "$user" --regid "$user" --init-groups --no-new-privs --bounding-set -all sh -c "
        cd $(unit_setting WorkingDirectory) && umask $(unit_setting UMask) && . $(unit_setting EnvironmentFile) &&
        HOME=~$user $(unit_setting Environment) exec $(unit_setting ExecStart)")
}

check_unconfigured_start() {
    local status=0
    in_root "${start[@]}" 2>said.txt || status=$?
    [[ $status == 2 && $(<said.txt) == *--machine* ]] ||
        fail "without a machine, the service ended with $status and said: $(<said.txt)"
}

check_renewal_and_purge() {
    local configured
    configured=$(<"$settings")
    apt_in_root install --reinstall /tmp/bitdose.deb
    [[ $(<"$settings") == "$configured" ]] || fail "installing again changed the settings"
    apt_in_root purge bitdose
    [[ ! -e $root/usr/bin/bitdose && ! -e $settings ]] || fail "purging left the program or its settings"
    [[ $(in_root stat -c '%U %a' /var/lib/bitdose) == "bitdose 700" ]] || fail "the data are not the user's alone"
    expect_report "$root/var/lib/bitdose/checks/1"
}

unpack_root minbase
install_deb
check_unit
tar -xf "$packages"/bitdose-*.tar.gz
make_plan_in_root "$scratch"/bitdose-*/bin/bitdose
check_commands
imitate_systemd
check_unconfigured_start
sed -i "s/^BITDOSE_OPTIONS=.*/BITDOSE_OPTIONS=\"${check_flags[*]} --dicom-port 0 --http-port 0\"/" "$settings"
check_service /var/lib/bitdose "${start[@]}"
check_renewal_and_purge
echo "$deb works in a bare root."
