<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.loadstar</groupId>
    <artifactId>loadstar-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>loadstar-shadow</artifactId>
  <description>Transactions made of shadow tables, for engines that cannot roll DDL back.</description>

  <dependencies>
    <dependency>
      <groupId>dev.loadstar</groupId>
      <artifactId>loadstar-core</artifactId>
    </dependency>
  </dependencies>
</project>
