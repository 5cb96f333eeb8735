package io.bloomweir.app;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.PatternLayout;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.AppenderBase;
import java.io.PrintWriter;
import org.slf4j.LoggerFactory;

/// The app's log. It is set up in code because a `logback.xml` in our jar would reconfigure every library user's.
public final class Logging {
    private static final String OURS = "io.bloomweir";

    private Logging() {}

    /// Logs what an operator wants to know to `err`. With `verbose`, also Kafka's own log and stack traces.
    public static void operational(PrintWriter err, boolean verbose) {
        configure(err, Level.INFO, verbose);
    }

    /// As [#operational], for a command that reports for itself: warnings only.
    public static void quiet(PrintWriter err, boolean verbose) {
        configure(err, Level.WARN, verbose);
    }

    private static void configure(PrintWriter err, Level ours, boolean verbose) {
        // Whoever names a Logback file of their own has taken over.
        if (System.getProperty("logback.configurationFile") != null) {
            return;
        }
        var context = (LoggerContext) LoggerFactory.getILoggerFactory();
        context.reset();
        var layout = new PatternLayout();
        layout.setContext(context);
        layout.setPattern("%d{yyyy-MM-dd'T'HH:mm:ss.SSSXXX} %-5level "
                + (verbose ? "[%thread] %logger{0}: %msg%n" : "%msg%n%nopex"));
        layout.start();
        var appender = new AppenderBase<ILoggingEvent>() {
            @Override
            protected void append(ILoggingEvent event) {
                err.print(layout.doLayout(event));
                err.flush();
            }
        };
        appender.setContext(context);
        appender.start();
        Logger root = context.getLogger(Logger.ROOT_LOGGER_NAME);
        root.addAppender(appender);
        root.setLevel(verbose ? Level.INFO : Level.OFF);
        context.getLogger(OURS).setLevel(verbose ? Level.INFO : ours);
        // Kafka lets a replaced or dying thread's exception escape after it has been reported.
        Thread.setDefaultUncaughtExceptionHandler((thread, thrown) ->
                LoggerFactory.getLogger(thread.getClass()).error("Thread {} ended", thread.getName(), thrown));
    }
}
