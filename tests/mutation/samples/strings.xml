<?xml version="1.0" encoding="utf-8"?>
<resources xmlns:xliff="urn:oasis:names:tc:xliff:document:1.2">
    <!-- Pets -->
    <string name="title">The dog\'s house &amp; cat</string>
    <string name="brand" translatable="false">Big Dog</string>
    <string name="again">@string/title</string>
    <string name="bold">The <b>dog</b> sees <xliff:g id="who">Rex %1$s</xliff:g>.\nGood</string>
    <string name="html"><![CDATA[The <i>cat</i> sleeps.]]></string>
    <string name="quoted">"The dog's "</string>
    <string name="empty"/>
    <string-array name="pets"><item>The dog</item></string-array>
    <plurals name="dogs">
        <item quantity="one">One dog</item>
        <item quantity="other">%d dogs</item>
    </plurals>
</resources>
