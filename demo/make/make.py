"""Makes the demo's audio, transcripts, cohort and workbook from sessions/*.yaml. Needs ffmpeg with libopus.

    pip install -r demo/make/requirements.txt
    python demo/make/make.py [FOLDER]

By default it replaces the files in demo/study. It is seeded, but another processor or ffmpeg may give other bytes, and
changed audio conflicts with what an existing demo folder has frozen.
"""

import csv
import sys
from pathlib import Path

import numpy as np
import yaml

from room import record, write_opus
from session import Session
from voices import SEED
from workbook import write_workbook

HERE = Path(__file__).resolve().parent
PROTOCOLS = {"naming": "naming.yaml", "span": "digit-span-forward.yaml"}


def main(study):
    protocols = {task: read_yaml(HERE.parent.parent / "templates/protocols" / file) for task, file in PROTOCOLS.items()}
    for folder in ("audio", "transcripts", "references"):
        (study / folder).mkdir(parents=True, exist_ok=True)
    sessions = {}
    for number, path in enumerate(sorted(HERE.glob("sessions/*.yaml"))):
        id, script, random = path.stem, read_yaml(path), np.random.default_rng([SEED, number])
        session = sessions[id] = Session(script, protocols, random)
        write_opus(study / f"audio/{id}.opus", record(session.speech(), script["recording"], random))
        for task, cut in session.cuts.items():
            write_vtt(study / f"transcripts/{id}-{task}.vtt", cut)
        print(f"{id}: {session.clock:.0f} s", flush=True)
    write_cohort(study / "cohort.csv", sessions)
    write_workbook(study / "references/synthetic-scores.xlsx", sessions, protocols)


def read_yaml(path):
    return yaml.safe_load(path.read_text("utf-8"))


def write_vtt(path, cut):
    def time(seconds):
        minutes, milliseconds = divmod(round((seconds - cut.start) * 1000), 60_000)
        return f"{minutes:02}:{milliseconds / 1000:06.3f}"

    cues = [f"{time(u.start)} --> {time(u.end)}\n<v {u.role}>{u.text}" for u in cut.utterances]
    note = "NOTE Synthetic: the script that was given to a text-to-speech model. Times are from the start of the cut."
    path.write_bytes(("\n\n".join(["WEBVTT", note, *cues]) + "\n").encode())


def write_cohort(path, sessions):
    with path.open("w", encoding="utf-8", newline="") as file:
        rows = csv.writer(file, lineterminator="\n")
        rows.writerow(["participant", "task", "audio", "start", "end", "profile", "recording"])
        for id, session in sessions.items():
            for task, cut in session.cuts.items():
                rows.writerow([id, task, f"audio/{id}.opus", cut.start, cut.end, session.script["profile"], session.script["recording"]])


if __name__ == "__main__":
    main(Path(sys.argv[1]) if len(sys.argv) > 1 else HERE.parent / "study")
