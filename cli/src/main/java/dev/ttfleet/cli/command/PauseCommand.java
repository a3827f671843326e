package dev.ttfleet.cli.command;

import picocli.CommandLine.Command;

@Command(name = "pause", header = "Give a job no more boards until it is resumed.", footer = "  ttfleet pause 12")
final class PauseCommand extends SteerCommand {}
