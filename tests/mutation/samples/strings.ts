<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE TS>
<TS version="2.1">
<context>
    <name>Pets</name>
    <message>
        <source>The dog sees %1.</source>
        <comment>verb</comment>
        <translation type="unfinished"></translation>
    </message>
    <message numerus="yes">
        <source>%n dogs</source>
        <translatorcomment>Ask Kim</translatorcomment>
        <translation type="unfinished">
            <numerusform></numerusform>
        </translation>
    </message>
    <message><source>Cat</source><translation>Katze</translation></message>
    <message><source>Old</source><translation type="vanished"></translation></message>
    <message><source>Older</source><translation type="obsolete"></translation></message>
</context>
</TS>
