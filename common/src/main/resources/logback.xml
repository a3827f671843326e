<?xml version="1.0" encoding="UTF-8"?>
<configuration>
  <statusListener class="ch.qos.logback.core.status.NopStatusListener"/>

  <!-- Standard output is kept for what a command prints as its answer. -->
  <appender name="stderr" class="ch.qos.logback.core.ConsoleAppender">
    <target>System.err</target>
    <encoder>
      <pattern>%d{yyyy-MM-dd'T'HH:mm:ss.SSS'Z', UTC} %-5level %logger{0}: %msg%n</pattern>
    </encoder>
  </appender>

  <logger name="dev.ttfleet" level="${TTFLEET_LOG:-INFO}"/>
  <!-- These report every lost peer with a stack trace; the link says the same in one line. -->
  <logger name="com.hazelcast" level="${TTFLEET_CLUSTER_LOG:-OFF}"/>
  <logger name="io.vertx.core.eventbus" level="${TTFLEET_CLUSTER_LOG:-OFF}"/>
  <logger name="io.vertx.core.net.impl.ConnectionBase" level="${TTFLEET_CLUSTER_LOG:-OFF}"/>
  <logger name="io.vertx.spi.cluster" level="${TTFLEET_CLUSTER_LOG:-OFF}"/>
  <!-- Vert.x registers its gauge of the bus's handlers more than once, which Micrometer warns of at every start. -->
  <logger name="io.micrometer.core.instrument.MeterRegistry" level="ERROR"/>
  <!-- Vert.x registers one gauge anew for each consumer on the bus, which Micrometer warns of at every start. -->
  <logger name="io.micrometer.core.instrument.MeterRegistry" level="ERROR"/>

  <root level="WARN">
    <appender-ref ref="stderr"/>
  </root>
</configuration>
