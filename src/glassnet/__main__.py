import sys


def main() -> None:
    try:
        from glassnet.cli.app import run
    except KeyboardInterrupt:  # Typer handles Ctrl-C, but only once it has loaded
        sys.exit(130)
    run()


if __name__ == "__main__":
    main()
