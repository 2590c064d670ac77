<?xml version="1.0" encoding="UTF-8"?>
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0">
  <id>distribution</id>
  <formats>
    <format>tar.gz</format>
  </formats>
  <componentDescriptors>
    <componentDescriptor>program.xml</componentDescriptor>
  </componentDescriptors>
  <fileSets>
    <fileSet>
      <directory>${project.basedir}/..</directory>
      <outputDirectory>.</outputDirectory>
      <includes>
        <include>README.md</include>
        <include>CHANGELOG.md</include>
        <include>docs/**</include>
        <include>examples/**</include>
        <include>scripts/with-servers</include>
      </includes>
      <excludes>
        <exclude>**/warehouse.*</exclude>
        <exclude>**/warehouse.*/**</exclude>
        <exclude>**/.loadstar/**</exclude>
      </excludes>
    </fileSet>
  </fileSets>
</assembly>
