package io.bloomweir.app;

import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.streams.TopologyDescription;
import org.apache.kafka.streams.TopologyDescription.Node;
import org.apache.kafka.streams.TopologyDescription.Processor;
import org.apache.kafka.streams.TopologyDescription.Sink;
import org.apache.kafka.streams.TopologyDescription.Source;
import org.apache.kafka.streams.TopologyDescription.Subtopology;

/// Draws a topology as a Mermaid flowchart. Names hold only what Kafka allows in a topic's, so none needs escaping.
public final class Mermaid {
    private final StringBuilder text = new StringBuilder("flowchart TD\n");
    private final Set<String> edges = new LinkedHashSet<>();
    private final Map<String, String> ids = new HashMap<>();

    private Mermaid() {}

    /// The chart's source, ending in a line break.
    public static String of(TopologyDescription topology) {
        var chart = new Mermaid();
        topology.subtopologies().forEach(chart::declare);
        topology.subtopologies().forEach(part -> part.nodes().forEach(chart::connect));
        chart.edges.forEach(chart::line);
        return chart.text.toString();
    }

    private void declare(Subtopology part) {
        line("subgraph part" + part.id() + " [\"Sub-topology " + part.id() + "\"]");
        part.nodes().forEach(node -> box("  ", "(\"" + node.name() + "\")"));
        line("end");
    }

    private void connect(Node node) {
        String self = step(node);
        if (node instanceof Source source) {
            source.topicSet().stream().sorted().forEach(topic -> edges.add(topic(topic) + " --> " + self));
        } else if (node instanceof Sink sink) {
            edges.add(self + " --> " + topic(sink.topic()));
        } else if (node instanceof Processor processor) {
            processor.stores().stream().sorted().forEach(store -> edges.add(self + " -.- " + store(store)));
        }
        List<Node> successors = node.successors().stream()
                .sorted(Comparator.comparing(Node::name))
                .toList();
        successors.forEach(next -> edges.add(self + " --> " + step(next)));
    }

    private String step(Node node) {
        return box("", "(\"" + node.name() + "\")");
    }

    private String topic(String name) {
        return box("", "[[\"topic " + name + "\"]]");
    }

    private String store(String name) {
        return box("", "[(\"store " + name + "\")]");
    }

    /// The id of the box with this shape and label, which is declared at its first mention.
    private String box(String indent, String shape) {
        return ids.computeIfAbsent(shape, _ -> {
            String id = "n" + ids.size();
            line(indent + id + shape);
            return id;
        });
    }

    private void line(String line) {
        text.append("  ").append(line).append('\n');
    }
}
