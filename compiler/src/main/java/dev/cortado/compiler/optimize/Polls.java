package dev.cortado.compiler.optimize;

import dev.cortado.compiler.ir.Block;
import dev.cortado.compiler.ir.Graph;
import dev.cortado.compiler.ir.Helpers;
import dev.cortado.compiler.ir.Kind;
import dev.cortado.compiler.ir.Node;
import dev.cortado.compiler.ir.Op;
import dev.cortado.compiler.ir.Routine;

/**
 * Makes a function stoppable, with a poll in every loop and on entry if it makes several calls.
 * Between polls, then, the stack only deepens or unwinds, which takes bounded time.
 */
public final class Polls {
  private Polls() {}

  /** Inserts the polls. */
  public static void run(Graph graph) {
    if (graph.routine.function() == Routine.GLUE) {
      return;
    }
    int calls = 0;
    for (Block block : graph.blocks) {
      if (graph.loops().isHeader(block.id)) {
        addPoll(graph, block);
      }
      for (Node effect : block.effects) {
        calls += effect.op == Op.CALL && effect.site != null ? 1 : 0;
      }
    }
    if (calls > 1) {
      addPoll(graph, graph.blocks.get(0));
    }
  }

  private static void addPoll(Graph graph, Block block) {
    Node poll = graph.node(Op.INVOKE, Kind.VOID, 0, Helpers.POLL, Node.NO_INPUTS);
    poll.block = block;
    poll.site = block.site;
    block.effects.add(0, poll);
  }
}
