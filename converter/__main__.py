"""Makes `python -m converter` the same as `drawd`."""

from converter.cli import main

if __name__ == "__main__":
    main(prog_name="drawd")
