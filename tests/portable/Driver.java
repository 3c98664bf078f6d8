import java.nio.file.*;
import java.util.*;

/** Runs the class Exported on a file of inputs, as scorers.py writes it. With a second argument, it times it. */
public class Driver {
    static String text(String hex) {
        StringBuilder text = new StringBuilder();
        for (int at = 0; at < hex.length(); at += 4) text.append((char) Integer.parseInt(hex.substring(at, at + 4), 16));
        return text.toString();
    }

    static Object input(String line) {
        if (line.startsWith("t")) return text(line.substring(1));
        if (line.startsWith("n")) return line.length() == 1 ? null : Double.valueOf(line.substring(1));
        Map<String, Object> row = new HashMap<>();
        String[] cells = line.split(" ");
        for (int at = 1; at < cells.length; at += 2) row.put((String) input(cells[at]), input(cells[at + 1]));
        return row;
    }

    static String json(Object label) {
        if (label instanceof List) return Arrays.toString(((List<?>) label).stream().map(Driver::json).toArray());
        if (!(label instanceof String)) return label.toString();
        StringBuilder text = new StringBuilder("\"");
        ((String) label).chars().forEach(unit -> text.append(String.format("\\u%04x", unit)));
        return text + "\"";
    }

    public static void main(String[] arguments) throws Exception {
        Object[] inputs = Files.readAllLines(Paths.get(arguments[0])).stream().map(Driver::input).toArray();
        java.lang.management.ThreadMXBean clock = java.lang.management.ManagementFactory.getThreadMXBean();
        for (int round = 0; arguments.length > 1 && round < Integer.parseInt(arguments[1]); round++) {
            long before = clock.getCurrentThreadCpuTime();
            for (Object x : inputs) Objects.requireNonNull(Exported.predict(x));
            System.out.println((clock.getCurrentThreadCpuTime() - before) / 1e9);
        }
        if (arguments.length > 1) return;
        Exported.main(arguments);
        for (Object x : inputs) {
            try {
                String numbers = Exported.CLASSES.isEmpty() ? "[]" : Arrays.toString(Exported.probabilities(x));
                System.out.println("[" + json(Exported.predict(x)) + "," + numbers + "]");
            } catch (IllegalArgumentException refusal) {
                System.out.println("[null," + json(refusal.getMessage()) + "]");
            }
        }
    }
}
