package dev.cortado.cli;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * The subcommands, in the order that help lists them. Classes are named by strings so that only the
 * one asked for is loaded. Each has a constructor without parameters, and is a picocli command.
 */
enum Subcommand {
  RUN("RunCommand"),
  COMPILE("CompileCommand"),
  PROFILE("ProfileCommand"),
  ORDER("OrderCommand"),
  SCHEDULE("ScheduleCommand"),
  VIEW("ViewCommand"),
  DEMO("DemoCommand"),
  COMPLETION("CompletionCommand");

  private final String className;

  Subcommand(String className) {
    this.className = className;
  }

  static @Nullable Subcommand named(String word) {
    for (Subcommand subcommand : values()) {
      if (subcommand.word().equals(word)) {
        return subcommand;
      }
    }
    return null;
  }

  /** What the user types. */
  String word() {
    return name().toLowerCase(Locale.ROOT);
  }

  Object create() {
    try {
      return Class.forName("dev.cortado.cli.".concat(className))
          .getDeclaredConstructor()
          .newInstance();
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(className, e);
    }
  }
}
