<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.cortado</groupId>
    <artifactId>cortado-parent</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>cortado-cli</artifactId>
  <description>The cortado command.</description>

  <dependencies>
    <dependency>
      <groupId>dev.cortado</groupId>
      <artifactId>cortado-engine</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.cortado</groupId>
      <artifactId>cortado-wasi</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.cortado</groupId>
      <artifactId>cortado-viewer</artifactId>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
    </dependency>
  </dependencies>
</project>
