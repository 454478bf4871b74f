package dev.cortado.viewer.dump;

import java.io.EOFException;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UnsupportedEncodingException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.zip.ZipException;
import javax.xml.parsers.ParserConfigurationException;
import javax.xml.parsers.SAXParserFactory;
import org.jspecify.annotations.Nullable;
import org.xml.sax.Attributes;
import org.xml.sax.Locator;
import org.xml.sax.SAXException;
import org.xml.sax.SAXParseException;
import org.xml.sax.helpers.DefaultHandler;

/** Reads IGV's XML, as HotSpot writes it and as IGV saves it. */
final class IgvReader extends DefaultHandler {
  private record Link(int from, int to, int index) {}

  private final Consumer<DumpedGraph> consumer;
  private final Deque<String> open = new ArrayDeque<>();
  private final StringBuilder text = new StringBuilder();
  private final SortedMap<Integer, Map<String, String>> nodes = new TreeMap<>();
  private final Set<Link> links = new LinkedHashSet<>();
  private final Map<String, DumpedGraph.Block> blocks = new LinkedHashMap<>();
  private final Map<String, String> group = new HashMap<>();
  private final Map<String, String> graph = new HashMap<>();
  private Map<String, String> properties = new HashMap<>();
  private DumpedGraph.Block block = new DumpedGraph.Block("", new ArrayList<>(), new ArrayList<>());
  private String property = "";
  private boolean graphsAreDifferences;
  private boolean inputEnded;
  private int graphCount;
  private @Nullable Locator locator;

  IgvReader(Consumer<DumpedGraph> consumer) {
    this.consumer = consumer;
  }

  void read(InputStream in) throws IOException {
    try {
      SAXParserFactory factory = SAXParserFactory.newDefaultInstance();
      // No document type means no entities, external or expanding.
      factory.setFeature("http://apache.org/xml/features/disallow-doctype-decl", true);
      factory
          .newSAXParser()
          .parse(
              new FilterInputStream(in) {
                @Override
                public int read(byte[] bytes, int offset, int length) throws IOException {
                  try {
                    int count = in.read(bytes, offset, length);
                    inputEnded = count < 0;
                    return count;
                  } catch (EOFException e) {
                    throw new ZipException("is truncated: its gzip stream ends early");
                  }
                }
              },
              this);
    } catch (SAXParseException e) {
      // A JVM that exits early leaves its file unclosed. The graphs that it finished are good.
      if (!inputEnded || graphCount == 0) {
        throw new DamagedDump(
            "line " + e.getLineNumber() + ", column " + e.getColumnNumber(),
            String.valueOf(e.getMessage()));
      }
    } catch (SAXException | UnsupportedEncodingException e) {
      throw new DamagedDump("line 1", "unreadable XML: " + e.getMessage());
    } catch (ParserConfigurationException e) {
      throw new IllegalStateException(e);
    }
  }

  @Override
  public void setDocumentLocator(Locator locator) {
    this.locator = locator;
  }

  @Override
  public void startElement(String uri, String localName, String element, Attributes attributes)
      throws SAXException {
    if (open.isEmpty() && !element.equals("graphDocument")) {
      throw new SAXParseException("not an IGV dump, which begins with <graphDocument>", locator);
    }
    switch (element) {
      case "group" -> {
        graphsAreDifferences =
            "true".equals(attributes.getValue("difference"))
                || "1".equals(attributes.getValue("difference"));
        group.clear();
        properties = group;
        clearGraph();
      }
      case "graph" -> {
        graph.clear();
        graph.put("name", Objects.requireNonNullElse(attributes.getValue("name"), ""));
        properties = graph;
      }
      case "method", "inline" -> properties = new HashMap<>();
      case "node" -> {
        if (open.contains("block")) {
          block.nodes().add(number(attributes, "id"));
        } else {
          properties = new LinkedHashMap<>();
          nodes.put(number(attributes, "id"), properties);
        }
      }
      case "removeNode" -> nodes.remove(number(attributes, "id"));
      case "edge" -> links.add(link(attributes));
      case "removeEdge" -> links.remove(link(attributes));
      case "block" ->
          block =
              blocks.computeIfAbsent(
                  required(attributes, "name"),
                  name -> new DumpedGraph.Block(name, new ArrayList<>(), new ArrayList<>()));
      case "successor" -> block.successors().add(required(attributes, "name"));
      case "p" -> property = required(attributes, "name");
      default -> {}
    }
    text.setLength(0);
    open.push(element);
    if (open.size() > 100) {
      throw new SAXParseException("elements are nested too deeply", locator);
    }
  }

  @Override
  public void characters(char[] characters, int start, int length) {
    if ("p".equals(open.peek())) {
      text.append(characters, start, length);
    }
  }

  @Override
  public void endElement(String uri, String localName, String element) {
    open.pop();
    if (element.equals("p")) {
      properties.put(property.intern(), text.toString().strip());
    } else if (element.equals("graph")) {
      finishGraph();
    }
  }

  private void finishGraph() {
    Map<Integer, DumpedGraph.Node> finished = new LinkedHashMap<>();
    nodes.forEach(
        (id, own) -> finished.put(id, new DumpedGraph.Node(id, own, new ArrayList<>(), List.of())));
    for (Link link : links) {
      DumpedGraph.Node user = finished.get(link.to());
      if (user != null && finished.containsKey(link.from())) {
        user.inputs().add(new DumpedGraph.Edge("", link.index(), link.from()));
      }
    }
    finished
        .values()
        .forEach(node -> node.inputs().sort(Comparator.comparingInt(DumpedGraph.Edge::index)));
    graphCount++;
    consumer.accept(
        new DumpedGraph(
            group.getOrDefault("name", ""),
            graph.getOrDefault("name", ""),
            DumpedGraph.Dialect.C2,
            List.copyOf(finished.values()),
            List.copyOf(blocks.values())));
    blocks.clear();
    if (!graphsAreDifferences) {
      clearGraph();
    }
  }

  private void clearGraph() {
    nodes.clear();
    links.clear();
  }

  private Link link(Attributes attributes) throws SAXException {
    String index = attributes.getValue("toIndex") != null ? "toIndex" : "index";
    return new Link(
        number(attributes, "from"),
        number(attributes, "to"),
        attributes.getValue(index) == null ? 0 : number(attributes, index));
  }

  private String required(Attributes attributes, String name) throws SAXException {
    String value = attributes.getValue(name);
    if (value == null) {
      throw new SAXParseException("the attribute '" + name + "' is missing", locator);
    }
    return value;
  }

  private int number(Attributes attributes, String name) throws SAXException {
    try {
      return Integer.parseInt(required(attributes, name));
    } catch (NumberFormatException e) {
      throw new SAXParseException("the attribute '" + name + "' is no number", locator, e);
    }
  }
}
