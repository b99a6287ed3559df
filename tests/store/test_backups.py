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
