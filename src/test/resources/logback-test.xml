<configuration>
  <!-- Tests provoke errors on purpose. To read Kafka's side of a failure: -Dtest.log=INFO -->
  <appender name="stderr" class="ch.qos.logback.core.ConsoleAppender">
    <target>System.err</target>
    <encoder>
      <pattern>%d{HH:mm:ss.SSS} %-5level [%thread] %logger{0}: %msg%n</pattern>
    </encoder>
  </appender>
  <root level="${test.log:-OFF}">
    <appender-ref ref="stderr"/>
  </root>
</configuration>
