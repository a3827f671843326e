<?xml version="1.0" encoding="UTF-8"?>
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
          xsi:schemaLocation="http://maven.apache.org/ASSEMBLY/2.2.0 https://maven.apache.org/xsd/assembly-2.2.0.xsd">
  <id>tarball</id>
  <formats>
    <format>tar.gz</format>
  </formats>
  <files>
    <file>
      <source>src/main/bin/ttfleet</source>
      <outputDirectory>bin</outputDirectory>
      <fileMode>0755</fileMode>
    </file>
    <file>
      <source>../deploy/debian/copyright</source>
      <destName>NOTICE</destName>
      <fileMode>0644</fileMode>
    </file>
  </files>
  <fileSets>
    <fileSet>
      <directory>..</directory>
      <outputDirectory>.</outputDirectory>
      <includes>
        <include>README.md</include>
        <include>LICENSE</include>
        <include>docs/**</include>
        <include>examples/**</include>
        <include>deploy/**</include>
        <!-- What the docs link to. -->
        <include>bench/README.md</include>
        <include>agent/src/main/resources/**/patterns.txt</include>
        <include>coordinator/src/main/resources/**/api/**</include>
        <include>coordinator/src/main/resources/**/claude-fixer.sh</include>
        <include>coordinator/src/main/resources/**/vocabulary.txt</include>
      </includes>
      <excludes>
        <exclude>deploy/debian/**</exclude>
        <exclude>**/.env</exclude>
      </excludes>
      <fileMode>0644</fileMode>
      <directoryMode>0755</directoryMode>
    </fileSet>
  </fileSets>
  <!-- Not target/lib, which keeps the jars of older builds. -->
  <dependencySets>
    <dependencySet>
      <outputDirectory>lib</outputDirectory>
      <fileMode>0644</fileMode>
      <directoryMode>0755</directoryMode>
    </dependencySet>
  </dependencySets>
</assembly>
