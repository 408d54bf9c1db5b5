<?xml version="1.0" encoding="utf-8"?>
<resources xmlns:xliff="urn:oasis:names:tc:xliff:document:1.2">
    <string name="app" translatable="false">Plotter</string>
    <!-- On the first page -->
    <string name="title">It\'s <b>your</b>
        garden &amp; "  more"</string>
    <string name="hello">Hello <xliff:g id="name">%1$s</xliff:g>, from <xliff:g id="app">Plotter</xliff:g></string>
    <string name="same">@string/title</string>
    <plurals name="plots">
        <item quantity="one">%d plot</item>
        <item quantity="other">%d plots</item>
    </plurals>
    <string-array name="days">
        <item>Monday</item>
        <item>Tuesday</item>
    </string-array>
</resources>
