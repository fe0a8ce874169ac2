"""Where data comes from: report files and outside services."""
