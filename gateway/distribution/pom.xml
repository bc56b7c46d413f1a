<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.sluice</groupId>
    <artifactId>sluice</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>sluice-distribution</artifactId>
  <description>The tarball that holds the gateway, its launcher and its drivers</description>

  <properties>
    <checkout>${project.basedir}/../..</checkout>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.sluice</groupId>
      <artifactId>sluice-server</artifactId>
      <version>${project.version}</version>
    </dependency>
    <!-- These are built first, and packed apart from lib. Without their libraries they cannot change what is in it. -->
    <dependency>
      <groupId>io.sluice</groupId>
      <artifactId>sluice-demo</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>io.sluice</groupId>
      <artifactId>sluice-sandbox</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>io.sluice</groupId>
      <artifactId>sluice-sandbox-hbase</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>io.sluice</groupId>
      <artifactId>sluice-sandbox-kafka</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>io.sluice</groupId>
      <artifactId>sluice-tableau</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>org.awaitility</groupId>
      <artifactId>awaitility</artifactId>
      <version>${awaitility.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <execution>
            <phase>prepare-package</phase>
            <goals>
              <goal>build-classpath</goal>
            </goals>
            <configuration>
              <includeScope>runtime</includeScope>
              <prefix>.</prefix>
              <fileSeparator>/</fileSeparator>
              <pathSeparator>:</pathSeparator>
              <outputFile>${project.build.directory}/classpath</outputFile>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <groupId>org.cyclonedx</groupId>
        <artifactId>cyclonedx-maven-plugin</artifactId>
        <version>2.9.1</version>
        <executions>
          <execution>
            <phase>prepare-package</phase>
            <goals>
              <goal>makeBom</goal>
            </goals>
            <configuration>
              <projectType>application</projectType>
              <includeProvidedScope>false</includeProvidedScope>
              <includeLicenseText>true</includeLicenseText>
              <outputFormat>json</outputFormat>
              <outputName>sbom.cdx</outputName>
              <skipAttach>true</skipAttach>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-antrun-plugin</artifactId>
        <version>3.1.0</version>
        <executions>
          <execution>
            <id>notices</id>
            <phase>prepare-package</phase>
            <goals>
              <goal>run</goal>
            </goals>
            <configuration>
              <target>
                <java classname="io.sluice.distribution.Notices" classpathref="maven.runtime.classpath" fork="true" failonerror="true">
                  <arg file="${project.build.directory}/sbom.cdx.json"/>
                  <arg pathref="maven.runtime.classpath"/>
                  <arg file="${project.build.directory}/THIRD-PARTY-NOTICES.txt"/>
                </java>
              </target>
            </configuration>
          </execution>
          <!-- Each store has a class path of its own, and an assembly knows only this module's. -->
          <execution>
            <id>demo</id>
            <phase>package</phase>
            <goals>
              <goal>run</goal>
            </goals>
            <configuration>
              <target>
                <property name="sandbox" location="${checkout}/examples/sandbox"/>
                <property name="demo" value="sluice-${project.version}/demo"/>
                <loadfile property="kafka" srcFile="${sandbox}/kafka/target/classes/io/sluice/sandbox/kafka.classpath"/>
                <loadfile property="hbase" srcFile="${sandbox}/hbase/target/classes/io/sluice/sandbox/hbase.classpath"/>
                <delete file="${project.build.directory}/sluice-${project.version}-demo.tar"/>
                <tar destfile="${project.build.directory}/sluice-${project.version}-demo.tar" longfile="posix">
                  <mappedresources>
                    <fileset dir="${checkout}/examples" includes="demo/target/*-${project.version}.jar sandbox/*/target/*-${project.version}.jar"/>
                    <regexpmapper from="([^/]+)$" to="${demo}/lib/\1" handledirsep="true"/>
                  </mappedresources>
                  <mappedresources>
                    <path path="${kafka}"/>
                    <regexpmapper from="([^/]+)$" to="${demo}/kafka/\1" handledirsep="true"/>
                  </mappedresources>
                  <mappedresources>
                    <path path="${hbase}"/>
                    <regexpmapper from="([^/]+)$" to="${demo}/hbase/\1" handledirsep="true"/>
                  </mappedresources>
                </tar>
              </target>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-assembly-plugin</artifactId>
        <version>3.7.1</version>
        <executions>
          <execution>
            <phase>package</phase>
            <goals>
              <goal>single</goal>
            </goals>
            <configuration>
              <descriptors>
                <descriptor>src/assembly/tarball.xml</descriptor>
              </descriptors>
              <finalName>sluice-${project.version}</finalName>
              <appendAssemblyId>false</appendAssemblyId>
              <attach>false</attach>
              <tarLongFileMode>posix</tarLongFileMode>
              <overrideUid>0</overrideUid>
              <overrideGid>0</overrideGid>
              <overrideUserName>root</overrideUserName>
              <overrideGroupName>root</overrideGroupName>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <executions>
          <!-- The tests unpack the tarball. -->
          <execution>
            <id>default-test</id>
            <phase>integration-test</phase>
          </execution>
        </executions>
        <configuration>
          <systemPropertyVariables>
            <sluice.home>${checkout}</sluice.home>
            <sluice.version>${project.version}</sluice.version>
          </systemPropertyVariables>
        </configuration>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <id>spark</id>
      <dependencies>
        <dependency>
          <groupId>io.sluice</groupId>
          <artifactId>sluice-spark</artifactId>
          <version>${project.version}</version>
          <type>pom</type>
          <scope>test</scope>
          <exclusions>
            <exclusion>
              <groupId>*</groupId>
              <artifactId>*</artifactId>
            </exclusion>
          </exclusions>
        </dependency>
        <dependency>
          <groupId>io.sluice</groupId>
          <artifactId>sluice-spark-client</artifactId>
          <version>${project.version}</version>
          <type>pom</type>
          <scope>test</scope>
          <exclusions>
            <exclusion>
              <groupId>*</groupId>
              <artifactId>*</artifactId>
            </exclusion>
          </exclusions>
        </dependency>
      </dependencies>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-antrun-plugin</artifactId>
            <executions>
              <execution>
                <id>spark</id>
                <phase>package</phase>
                <goals>
                  <goal>run</goal>
                </goals>
                <configuration>
                  <target>
                    <delete file="${project.build.directory}/sluice-${project.version}-spark.tar"/>
                    <tar destfile="${project.build.directory}/sluice-${project.version}-spark.tar" longfile="posix">
                      <tarfileset file="${checkout}/gateway/spark/source/target/sluice-spark.jar" prefix="sluice-${project.version}/spark"/>
                      <tarfileset dir="${checkout}/gateway/spark/client/target/lib" prefix="sluice-${project.version}/spark/client"/>
                    </tar>
                  </target>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
