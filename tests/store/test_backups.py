from sheetkeeper.store.backups import DAY, Backups


def test_a_burst_does_not_push_out_older_versions(tmp_path):
    backups, start = Backups(tmp_path), 1000 * DAY
    for day in range(8):
        for minute in range(5):
            backups.keep("a.toml", f"day {day} {minute}".encode(), now=start + day * DAY + minute * 60)
    for edit in range(500):
        backups.keep("a.toml", f"burst {edit}".encode(), now=start + 9 * DAY + edit)
    kept = [backup.path.read_text() for backup in backups.of("a.toml")]
    assert kept[:20] == [f"burst {edit}" for edit in range(499, 479, -1)]
    assert {"burst 0", *(f"day {day} 4" for day in range(8))} <= set(kept)
    assert len(kept) < 50


def test_a_pinned_version_outlasts_any_thinning(tmp_path):
    backups = Backups(tmp_path)
    for edit in range(100):
        backups.keep("a.toml", b"%d" % edit, now=DAY + edit, pinned=edit == 30)
        if edit == 40:
            backups.keep("a.toml", b"40", now=DAY + edit, pinned=True)
    backups.rename("a.toml", "b.toml")
    kept = [int(backup.path.read_text()) for backup in backups.of("b.toml")]
    assert kept == [*range(99, 78, -1), 40, 30, 0]


def test_a_save_under_a_wrong_clock_costs_no_backup(tmp_path):
    backups = Backups(tmp_path)
    for day in range(80):
        backups.keep("a.toml", b"%d" % day, now=(1000 + day) * DAY)
        if day == 45:
            backups.keep("a.toml", b"-1", now=1400 * DAY)
    kept = {int(backup.path.read_text()): backup.time for backup in backups.of("a.toml")}
    assert list(kept) == [*range(79, 45, -1), -1, *range(45, -1, -1)]
    assert kept[79] == 1079 * DAY
