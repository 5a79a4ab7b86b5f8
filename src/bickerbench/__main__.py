from bickerbench._cli.main import start

raise SystemExit(start())
