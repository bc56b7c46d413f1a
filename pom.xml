<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <groupId>io.sluice</groupId>
  <artifactId>sluice</artifactId>
  <version>0.1.0-SNAPSHOT</version>
  <packaging>pom</packaging>
  <description>A SQL gateway for Kafka and HBase</description>

  <licenses>
    <license>
      <name>Apache-2.0</name>
      <url>https://www.apache.org/licenses/LICENSE-2.0.txt</url>
    </license>
  </licenses>

  <modules>
    <module>adapters/api</module>
    <module>adapters/conformance</module>
    <module>adapters/files</module>
    <module>adapters/formats</module>
    <module>adapters/hbase</module>
    <module>adapters/kafka</module>
    <module>auth</module>
    <module>bench/harness</module>
    <module>bench/stock</module>
    <module>drivers/jdbc</module>
    <module>drivers/tableau</module>
    <module>examples/avatica-server</module>
    <module>examples/demo</module>
    <module>examples/plugins</module>
    <module>examples/sandbox/hbase</module>
    <module>examples/sandbox/kafka</module>
    <module>examples/sandbox/library</module>
    <module>faults</module>
    <module>gateway/calcite</module>
    <module>gateway/console</module>
    <module>gateway/console-tests</module>
    <module>gateway/distribution</module>
    <module>gateway/engine</module>
    <module>gateway/server</module>
    <module>gateway/tests</module>
  </modules>

  <properties>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <maven.compiler.release>17</maven.compiler.release>

    <avatica.version>1.28.0</avatica.version>
    <avro.version>1.12.2</avro.version>
    <awaitility.version>4.3.0</awaitility.version>
    <caffeine.version>3.2.4</caffeine.version>
    <calcite.version>1.42.0</calcite.version>
    <guava.version>33.4.8-jre</guava.version>
    <!-- The first Hadoop that runs on Java 24 and later. HBase is built with an older one. -->
    <hadoop.version>3.4.3</hadoop.version>
    <h2.version>2.4.240</h2.version>
    <hbase.version>2.6.4-hadoop3</hbase.version>
    <jackson.version>2.22.4</jackson.version>
    <jetty.version>12.1.15</jetty.version>
    <kafka.version>4.3.2</kafka.version>
    <picocli.version>4.7.7</picocli.version>
    <postgresql.version>42.7.13</postgresql.version>
    <protobuf.version>3.25.8</protobuf.version>
    <slf4j.version>2.0.20</slf4j.version>
    <spark.version>4.2.0</spark.version>

    <!-- Tests are too short to repay the optimizing compiler. The stores and gateways that they start follow suit. -->
    <test.options>-XX:TieredStopAtLevel=1 -XX:+UseParallelGC</test.options>

    <!-- 2.42.0 is the last Error Prone that runs on Java 17. -->
    <errorprone.version>2.42.0</errorprone.version>
    <errorprone.options>-Xplugin:ErrorProne -XepExcludedPaths:.*/target/generated-sources/.*</errorprone.options>
  </properties>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>com.fasterxml.jackson</groupId>
        <artifactId>jackson-bom</artifactId>
        <version>${jackson.version}</version>
        <type>pom</type>
        <scope>import</scope>
      </dependency>
      <dependency>
        <groupId>org.junit</groupId>
        <artifactId>junit-bom</artifactId>
        <version>5.14.5</version>
        <type>pom</type>
        <scope>import</scope>
      </dependency>
      <dependency>
        <groupId>org.slf4j</groupId>
        <artifactId>slf4j-bom</artifactId>
        <version>${slf4j.version}</version>
        <type>pom</type>
        <scope>import</scope>
      </dependency>
      <dependency>
        <groupId>com.github.ben-manes.caffeine</groupId>
        <artifactId>caffeine</artifactId>
        <version>${caffeine.version}</version>
      </dependency>
      <dependency>
        <groupId>com.google.guava</groupId>
        <artifactId>guava</artifactId>
        <version>${guava.version}</version>
        <exclusions>
          <!-- An empty jar -->
          <exclusion>
            <groupId>com.google.guava</groupId>
            <artifactId>listenablefuture</artifactId>
          </exclusion>
        </exclusions>
      </dependency>
      <!-- Otherwise a test's library chooses the version, and the distribution has another than the tests. -->
      <dependency>
        <groupId>org.checkerframework</groupId>
        <artifactId>checker-qual</artifactId>
        <version>3.55.1</version>
      </dependency>
      <dependency>
        <groupId>org.apache.calcite</groupId>
        <artifactId>calcite-core</artifactId>
        <version>${calcite.version}</version>
      </dependency>
      <dependency>
        <groupId>org.apache.calcite.avatica</groupId>
        <artifactId>avatica-core</artifactId>
        <version>${avatica.version}</version>
      </dependency>
      <!--
        HBase's client needs these three before it on the class path. It names a DNS resolver that it lacks, which
        fails every lookup from Java 18 on, unless the JVM first finds dnsjava's, which hands back the JVM's own.
        And it holds a Hadoop that fails from Java 24 on.
      -->
      <dependency>
        <groupId>dnsjava</groupId>
        <artifactId>dnsjava</artifactId>
        <version>3.6.3</version>
      </dependency>
      <dependency>
        <groupId>org.apache.hadoop</groupId>
        <artifactId>hadoop-client-api</artifactId>
        <version>${hadoop.version}</version>
      </dependency>
      <dependency>
        <groupId>org.apache.hadoop</groupId>
        <artifactId>hadoop-client-runtime</artifactId>
        <version>${hadoop.version}</version>
      </dependency>
      <dependency>
        <groupId>org.apache.hbase</groupId>
        <artifactId>hbase-shaded-client</artifactId>
        <version>${hbase.version}</version>
      </dependency>
      <dependency>
        <groupId>org.apache.kafka</groupId>
        <artifactId>kafka-clients</artifactId>
        <version>${kafka.version}</version>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <dependencies>
    <dependency>
      <groupId>org.jspecify</groupId>
      <artifactId>jspecify</artifactId>
      <version>1.0.0</version>
    </dependency>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.assertj</groupId>
      <artifactId>assertj-core</artifactId>
      <version>3.27.7</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>net.jqwik</groupId>
      <artifactId>jqwik</artifactId>
      <version>1.9.3</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <pluginManagement>
      <plugins>
        <plugin>
          <artifactId>maven-compiler-plugin</artifactId>
          <version>3.14.1</version>
          <configuration>
            <parameters>true</parameters>
          </configuration>
        </plugin>
        <plugin>
          <artifactId>maven-dependency-plugin</artifactId>
          <version>3.8.1</version>
        </plugin>
        <plugin>
          <artifactId>maven-jar-plugin</artifactId>
          <version>3.4.2</version>
        </plugin>
        <plugin>
          <artifactId>maven-resources-plugin</artifactId>
          <version>3.3.1</version>
        </plugin>
        <plugin>
          <artifactId>maven-surefire-plugin</artifactId>
          <version>3.5.4</version>
          <configuration>
            <argLine>${test.options}</argLine>
            <failIfNoSpecifiedTests>false</failIfNoSpecifiedTests>
            <properties>
              <configurationParameters>
                jqwik.database = target/jqwik-database
                jqwik.reporting.onlyfailures = true
              </configurationParameters>
            </properties>
          </configuration>
        </plugin>
        <plugin>
          <groupId>com.diffplug.spotless</groupId>
          <artifactId>spotless-maven-plugin</artifactId>
          <!-- Later versions resolve every dependency again, from repositories other than Central. -->
          <version>3.0.0</version>
          <configuration>
            <java>
              <palantirJavaFormat>
                <version>2.90.0</version>
              </palantirJavaFormat>
              <formatAnnotations/>
            </java>
          </configuration>
        </plugin>
      </plugins>
    </pluginManagement>
  </build>

  <profiles>
    <!-- -Pspark adds the part for Spark and its tests, which download Spark and start a cluster. -->
    <profile>
      <id>spark</id>
      <modules>
        <module>examples/sandbox/spark</module>
        <module>gateway/spark/client</module>
        <module>gateway/spark/source</module>
      </modules>
    </profile>
    <!-- The quality gates. -Dquick leaves them out, as the launcher does. -->
    <profile>
      <id>gates</id>
      <activation>
        <property>
          <name>!quick</name>
        </property>
      </activation>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-compiler-plugin</artifactId>
            <configuration>
              <showWarnings>true</showWarnings>
              <failOnWarning>true</failOnWarning>
              <annotationProcessorPaths>
                <path>
                  <groupId>com.google.errorprone</groupId>
                  <artifactId>error_prone_core</artifactId>
                  <version>${errorprone.version}</version>
                </path>
                <path>
                  <groupId>com.uber.nullaway</groupId>
                  <artifactId>nullaway</artifactId>
                  <version>0.12.10</version>
                </path>
              </annotationProcessorPaths>
            </configuration>
            <executions>
              <execution>
                <id>default-compile</id>
                <configuration>
                  <compilerArgs>
                    <!-- JavaCC writes @deprecated with no annotation. Error Prone checks that in our own code. -->
                    <arg>-Xlint:-dep-ann</arg>
                    <arg>-XDcompilePolicy=simple</arg>
                    <arg>--should-stop=ifError=FLOW</arg>
                    <arg>${errorprone.options} -Xep:NullAway:ERROR -XepOpt:NullAway:AnnotatedPackages=io.sluice -XepOpt:NullAway:JSpecifyMode=true</arg>
                  </compilerArgs>
                </configuration>
              </execution>
              <execution>
                <id>default-testCompile</id>
                <configuration>
                  <compilerArgs>
                    <arg>-XDcompilePolicy=simple</arg>
                    <arg>--should-stop=ifError=FLOW</arg>
                    <arg>${errorprone.options} -Xep:NullAway:OFF</arg>
                  </compilerArgs>
                </configuration>
              </execution>
            </executions>
          </plugin>
          <plugin>
            <groupId>com.diffplug.spotless</groupId>
            <artifactId>spotless-maven-plugin</artifactId>
            <executions>
              <execution>
                <phase>validate</phase>
                <goals>
                  <goal>check</goal>
                </goals>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
