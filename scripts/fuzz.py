"""Coverage-guided fuzzing of one reader. Needs `pip install atheris`.

    python scripts/fuzz.py .csv 600 --corpus found

Starts from the samples with that suffix and the files in the corpus folder, where it keeps what it learns.
An exception, or an input that takes too long, ends the run and is saved in the working folder.
"""

import argparse
import shutil
import sys
import tempfile
from pathlib import Path

import atheris

SAMPLES = Path(__file__).parent.parent / "samples"
MAX_INPUT_BYTES = 4096
TIMEOUT_S = 20


def main() -> None:
    cli = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    cli.add_argument("suffix", help="such as .mmd")
    cli.add_argument("seconds", type=int)
    cli.add_argument("--corpus", type=Path)
    cli.add_argument("--draw", action="store_true", help="also lay out and export what reads without error")
    args = cli.parse_args()
    corpus = args.corpus or Path(tempfile.mkdtemp())
    corpus.mkdir(parents=True, exist_ok=True)
    for sample in SAMPLES.glob(f"*{args.suffix}"):
        shutil.copy(sample, corpus)

    # Never left, since readers are imported when they are first needed.
    with atheris.instrument_imports(include=["formats"]):
        from converter.export import export_svg
        from converter.options import Options
        from converter.pipeline import convert
        from converter.plan import Source
        from formats.drawio.read import read_document
        from formats.drawio.write import write_document
        from formats.readers import read_source

        def try_input(content: bytes) -> None:
            reading = read_source(args.suffix, content.decode(errors="replace"))
            drawing = convert(Source("x", reading), None, Options()).drawing if args.draw else None
            if drawing:
                written = read_document(write_document(drawing.document).encode())
                assert written.document, written.diagnostics
                for page in written.document.pages:
                    export_svg(page)

        limits = [f"-max_total_time={args.seconds}", f"-max_len={MAX_INPUT_BYTES}", f"-timeout={TIMEOUT_S}"]
        atheris.Setup([sys.argv[0], str(corpus), *limits], try_input)
        atheris.Fuzz()


if __name__ == "__main__":
    main()
