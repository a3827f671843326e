package dev.ttfleet.cli.command;

import picocli.CommandLine.Command;

@Command(name = "resume", header = "Let a paused job go on where it stopped.", footer = "  ttfleet resume 12")
final class ResumeCommand extends SteerCommand {}
