"""Bytes on disk: sheets and the other files of a campaign folder, the log, backups."""
