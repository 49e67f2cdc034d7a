"""What every other part shares: records, ledgers, URLs and errors."""
